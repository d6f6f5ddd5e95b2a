"""Training in a script of your own, with the stock Trainer: python examples/plain_trainer.py RECORDS OUTPUT_DIR"""

import sys

from transformers import Trainer, TrainingArguments, set_seed

import lexner

records_file, output_dir = sys.argv[1:]
backbone = None  # or "google-bert/bert-base-chinese", with a learning rate near 5e-5
set_seed(0)

records = lexner.read_records(records_file)  # or lexner.records_from_dataset(dataset["train"])
tokenizer, collator = lexner.build_tokenizer(records, backbone=backbone)
model = lexner.build_model(tokenizer, backbone=backbone)

# Train through the collator. The tokenizer's lexicon holds the training mentions, so a model trained on the
# tokenizer's own output learns to copy them; the collator gives each record a lexicon made without it.
trainer = Trainer(
    model=model,
    args=TrainingArguments(output_dir, learning_rate=4e-3, num_train_epochs=6, save_strategy="no"),
    data_collator=collator,
    train_dataset=collator.pieces(records, model.config),
)
trainer.train()
model.save_pretrained(output_dir)
tokenizer.save_pretrained(output_dir)
print(lexner.pipeline(output_dir)("术后予奥沙利铂化疗。"))

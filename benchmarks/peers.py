"""What a user would run without lexner: BERT with a linear head, or with a BiLSTM and pytorch-crf."""

import torch
import torchcrf
import transformers
from common import BACKBONE

from lexner.modeling.tagging import bio_names

LABELS = dict(enumerate(bio_names(list("abcdef"))))


def stock_model(**options):
    return transformers.AutoModelForTokenClassification.from_pretrained(BACKBONE, id2label=LABELS, **options)


def stock_pipeline(dtype="float32", attention="sdpa", length=512, batch_size=1):
    """Its head is untrained and says O throughout, which spares it some work. `stride` makes it read whole records."""
    model = stock_model(dtype=dtype, attn_implementation=attention)
    with torch.no_grad():
        model.classifier.bias[0] = 100
    tokenizer = transformers.AutoTokenizer.from_pretrained(BACKBONE, model_max_length=length)
    options = {"aggregation_strategy": "simple", "stride": 16, "batch_size": batch_size}
    return transformers.pipeline("token-classification", model=model, tokenizer=tokenizer, **options)


class BertLstmCrf(torch.nn.Module):
    def __init__(self, config, lstm_size):
        super().__init__()
        self.bert = transformers.BertModel(config, add_pooling_layer=False)
        self.lstm = torch.nn.LSTM(config.hidden_size, lstm_size, batch_first=True, bidirectional=True)
        self.classifier = torch.nn.Linear(2 * lstm_size, len(LABELS))
        self.crf = torchcrf.CRF(len(LABELS), batch_first=True)

    def forward(self, input_ids, attention_mask, labels=None):
        """The loss, or with no labels each row's tags."""
        emissions = self.classifier(self.lstm(self.bert(input_ids, attention_mask)[0])[0]).float()
        mask = attention_mask.bool()
        if labels is None:
            return self.crf.decode(emissions, mask)
        return -self.crf(emissions, labels.clamp(min=0), mask, reduction="token_mean")

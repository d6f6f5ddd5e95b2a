"""The papers' tables. A row is flags of `lexner train`, and rows with equal flags on one split run once."""

from typing import NamedTuple

# The papers' models, with the frozen backbone and short schedule that fit two cores.
SHORT = {"freeze_backbone": True, "num_train_epochs": 6, "per_device_train_batch_size": 16}
PLAIN = SHORT | {"tag_scheme": "BIO", "use_types": False, "term_practice": 0, "match_dropout": 0, "unknown_rate": 0}
PLAIN |= {"adversarial_noise": 0, "min_score": 0}
SLRBC = PLAIN | {"preset": "slrbc", "char_size": 50, "bigram_size": 50, "word_size": 50, "dropout": 0.5}
SLRBC |= {"encoder": "lstm", "encoder_size": 300}
LATTICE = PLAIN | {"preset": "soft-lattice", "use_bigrams": False, "general_words": False}
SOFT_LATTICE = LATTICE | {"lattice_selection": "best", "layer_score": "literal"}
DICTIONARY = {"preset": "dictionary"}


class Row(NamedTuple):
    name: str
    flags: dict
    paper: float | None = None  # its F1


class Table(NamedTuple):
    """Each row is compared with the last, which is the one that the paper holds to be the best."""

    title: str
    split: str
    rows: list[Row]
    plot: str | None = None  # the file of its F1 by epoch


def slrbc(inputs, **flags):
    """`inputs` names those that join the characters."""
    switches = {"use_bigrams": "bigrams" in inputs, "use_soft_lexicon": "lexicon" in inputs}
    return SLRBC | switches | ({} if "BERT" in inputs else {"model_name_or_path": "none"}) | flags


ALL = "bigrams, lexicon, BERT"
BASELINES = [  # with the paper's F1 on CCKS2018 and on CCKS2019
    ("CNN-CRF", slrbc("", encoder="cnn"), 87.16, 68.47),
    ("BiLSTM-CRF", slrbc(""), 85.26, 83.40),
    ("BERT-BiLSTM-CRF", slrbc("BERT"), 94.17, 83.97),
    ("SoftLexicon-BiLSTM-CRF", slrbc("bigrams, lexicon"), 93.35, 83.04),
    ("SoftLexicon-BERT", slrbc(ALL, encoder="none"), 94.19, 84.08),
    ("SLRBC", slrbc(ALL), 94.97, 85.40),
]
INPUTS = {"lexicon, BERT": 84.12, "bigrams, BERT": 84.75, "bigrams, lexicon": 83.04, "BERT": 84.70}
INPUTS |= {"lexicon": 83.38, "bigrams": 82.83, ALL: 85.40}
ENCODERS = {"cnn": 80.13, "transformer": 80.05, "lstm": 85.40}
COMPARISON = [
    Row("LSTM-CRF", slrbc("")),
    Row("GRU-CRF", slrbc("", encoder="gru")),
    Row("BERT-CRF", slrbc("BERT", encoder="none")),
    Row("BERT-LSTM-CRF", slrbc("BERT")),
    Row("BERT-GRU-CRF", slrbc("BERT", encoder="gru")),
    Row("plain lattice", LATTICE | {"lattice_selection": "all"}, 86.0),
    Row("soft lattice", SOFT_LATTICE, 87.8),
]
SHARES = [Row(f"{share:.0%}", SOFT_LATTICE | {"kept_matches": share}) for share in (0, 0.25, 0.5, 0.75)]

FROZEN = [
    Table("SLRBC, Tables 5 and 6: CCKS2019", "ccks2019", [Row(name, flags, f1) for name, flags, _, f1 in BASELINES]),
    Table("SLRBC, Tables 5 and 6: CCKS2018", "ccks2018", [Row(name, flags, f1) for name, flags, f1, _ in BASELINES]),
    Table("SLRBC, Table 7: inputs", "ccks2019", [Row(inputs, slrbc(inputs), f1) for inputs, f1 in INPUTS.items()]),
    Table(
        "SLRBC, Table 8: encoders",
        "ccks2019",
        [Row(encoder, slrbc(ALL, encoder=encoder), f1) for encoder, f1 in ENCODERS.items()],
    ),
    Table(
        "SLRBC, Figure 7: hidden sizes",
        "ccks2019",
        [Row(str(size), slrbc(ALL, encoder_size=size)) for size in (100, 200, 400, 500, 300)],
        "hidden-sizes.svg",
    ),
    Table("Soft lattice, Tables 2 to 4", "ccks2019-last-tenth", COMPARISON, "soft-lattice.svg"),
    Table("Soft lattice, Figure 7: matches kept", "ccks2019-last-tenth", [*SHARES, Row("100%", SOFT_LATTICE)]),
]
FINE_TUNED = [
    Table(
        f"The fine-tuned `{preset}` preset on {split}",
        split,
        [Row("the paper's model, frozen", frozen, f1), Row(f"`{preset}`", {"preset": preset}, f1)],
    )
    for preset, split, frozen, f1 in (
        ("slrbc", "ccks2019", slrbc(ALL), 85.40),
        ("slrbc", "ccks2018", slrbc(ALL), 94.97),
        ("soft-lattice", "ccks2019-last-tenth", SOFT_LATTICE, 87.8),
    )
]
OWN_ROWS = [Row("dictionary", DICTIONARY), Row("`lite`", {"preset": "lite"})]
OWN_ROWS += [*(Row(name, flags) for name, flags, _ in COMPARISON), Row("SLRBC", slrbc(ALL))]
OWN = [Table("The models on your records", "own", OWN_ROWS, "own.svg")]

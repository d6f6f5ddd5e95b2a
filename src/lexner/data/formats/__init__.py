"""The formats of labelled records. Each parser gives a draft for every labelled copy of a note, so possibly none."""

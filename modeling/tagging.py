"""The CRF's tags, and how they stand to the BIO labels that the model takes and gives."""

import torch
from torch import Tensor

SCHEMES = {"BIO": "BI", "BIOES": "BIES"}
IGNORED = -100


def bio_names(labels: list[str]) -> list[str]:
    """`bio_names(["药物"])` is `["O", "B-药物", "I-药物"]`: the order of every model's `id2label`."""
    return ["O", *(f"{prefix}-{label}" for label in labels for prefix in "BI")]


class TagScheme:
    """Tag 0 is O; each entity label then has a tag for each of the scheme's letters."""

    def __init__(self, scheme: str, num_entity_labels: int, device: torch.device) -> None:
        letters = "O" + SCHEMES[scheme] * num_entity_labels

        def among(chosen: str) -> Tensor:
            return torch.tensor([letter in chosen for letter in letters], device=device)

        width = len(SCHEMES[scheme])
        entity = (torch.arange(len(letters), device=device) + width - 1) // width  # from 1; O has 0
        self.continues = among("IE")
        self.can_go_on = among("BI")
        self.can_stop = among("OBI" if scheme == "BIO" else "OES")
        self.to_bio = torch.where(entity > 0, 2 * entity - 1 + self.continues.long(), 0)
        within = self.can_go_on[:, None] & (entity[:, None] == entity)
        self.legal = torch.where(self.continues, within, self.can_stop[:, None])  # [from, to]

    def allowed(self, labels: Tensor) -> Tensor:
        """The tags [tags, positions] that agree with a chain of BIO ids. IGNORED allows any; a stray I- is a B-."""
        before = labels.roll(1)
        inside = (labels > 0) & (labels % 2 == 0)
        stray = inside & (before != IGNORED) & (before != labels) & (before != labels - 1)
        labels, inside = labels - stray.long(), inside & ~stray
        fits_next = torch.where(inside.roll(-1), self.can_go_on[:, None], self.can_stop[:, None])
        unknown = labels == IGNORED
        return ((self.to_bio[:, None] == labels) | unknown) & (fits_next | unknown.roll(-1))


def entity_bounds(bio: Tensor) -> tuple[Tensor, Tensor]:
    """The first and last position of each entity in a legal sequence of BIO ids."""
    inside = (bio > 0) & (bio % 2 == 0)
    return (bio % 2 == 1).nonzero()[:, 0], ((bio > 0) & ~inside.roll(-1)).nonzero()[:, 0]

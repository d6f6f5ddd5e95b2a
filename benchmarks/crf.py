"""The CRF against pytorch-crf, on the same 13 BIO tags and rows of random length: python benchmarks/crf.py"""

import torch
import torchcrf
from common import best_seconds, print_machine

from lexner.hardware import best_device
from lexner.modeling.crf import CRF


def compare(batch, length):
    device = best_device()
    ours, theirs = CRF(6).to(device), torchcrf.CRF(13, batch_first=True).to(device)
    ours.transitions.data = theirs.transitions.data.clone()
    lengths = torch.randint(length // 2, length + 1, (batch,), device=device)
    lengths[0] = length
    mask = torch.arange(length, device=device) < lengths[:, None]
    emissions = torch.randn(batch, length, 13, device=device, requires_grad=True)
    labels = torch.zeros(batch, length, dtype=torch.long, device=device)
    labels[mask] = ours.viterbi(torch.randn_like(emissions)[mask], lengths)
    tasks = {
        "loss and gradient": (
            lambda: ours.loss(emissions[mask], lengths, labels[mask]).backward(),
            lambda: (-theirs(emissions, labels, mask)).backward(),
        ),
        "decoding": (
            lambda: ours.viterbi(emissions.detach()[mask], lengths).tolist(),
            torch.no_grad()(lambda: theirs.decode(emissions, mask)),
        ),
    }
    for name, pair in tasks.items():
        own, other = (1000 * best_seconds(task, 20) for task in pair)
        print(f"| {batch} × {length} | {name} | {own:.2f} | {other:.2f} | {other / own:.1f}× |")


torch.manual_seed(0)
print_machine()
print("| Batch | Task | lexner, ms | pytorch-crf, ms | Ratio |\n|---|---|---:|---:|---:|")
compare(16, 128)
compare(32, 400)

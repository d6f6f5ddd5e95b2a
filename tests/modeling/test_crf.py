"""The CRF against every path enumerated, and against the textbook recursion on long chains."""

import warnings
from itertools import pairwise, product

import pytest
import torch

from lexner.modeling.crf import CRF

LETTERS = {"BIO": "BI", "BIOES": "BIES"}
schemes = pytest.mark.parametrize("scheme", LETTERS)
scales = pytest.mark.parametrize("scale", [1, 9, 1000])  # the last is beyond what probabilities can hold


def tags_of(scheme):
    return [("O", None), *((letter, label) for label in (0, 1) for letter in LETTERS[scheme])]


def is_legal(scheme, before, after):
    if after[0] in "IE":
        return before[0] in "BI" and before[1] == after[1]
    return scheme == "BIO" or before[0] in "OES"


def to_bio(tag):
    return 0 if tag[0] == "O" else 1 + 2 * tag[1] + (tag[0] in "IE")


def enumerate_paths(crf, emissions):
    """Every legal path as BIO ids, and its score."""
    tags, paths, scores = tags_of(crf.scheme), [], []
    for path in product(range(len(tags)), repeat=len(emissions)):
        moves = list(pairwise((0, *path, 0)))
        if all(is_legal(crf.scheme, tags[before], tags[after]) for before, after in moves):
            paths.append([to_bio(tags[tag]) for tag in path])
            emitted = sum(emissions.double()[place, tag] for place, tag in enumerate(path))
            scores.append(emitted + sum(crf.transitions.double()[move] for move in moves))
    return paths, torch.stack(scores)


def make(scheme, size, scale=1, seed=0):
    torch.manual_seed(seed)
    crf = CRF(2, scheme)
    crf.transitions.data = torch.randn(crf.num_tags, crf.num_tags) * scale
    return crf, (torch.randn(size, crf.num_tags) * scale).requires_grad_()


def assert_same_with_gradients(got, expected, inputs):
    torch.testing.assert_close(got.double(), expected.double(), rtol=1e-5, atol=1e-5)
    for ours, theirs in zip(torch.autograd.grad(got, inputs), torch.autograd.grad(expected, inputs), strict=True):
        torch.testing.assert_close(ours, theirs, rtol=1e-4, atol=1e-5)


@schemes
@scales
@pytest.mark.parametrize("labels", [[1, 2, 3, 0], [0, -100, 4, 1], [-100, 1, -100, -100], [-100] * 4])
def test_loss_and_gradients_equal_enumeration(scheme, scale, labels):
    crf, emissions = make(scheme, 4, scale)
    paths, scores = enumerate_paths(crf, emissions)
    agreeing = [all(label in (-100, tag) for label, tag in zip(labels, path, strict=True)) for path in paths]
    expected = scores.logsumexp(0) - scores[agreeing].logsumexp(0)
    got = crf.loss(emissions, torch.tensor([4]), torch.tensor(labels))
    assert_same_with_gradients(got, expected, [emissions, crf.transitions])


@schemes
@scales
@pytest.mark.parametrize("seed", range(3))
def test_decoding_equals_enumeration(scheme, scale, seed):
    crf, emissions = make(scheme, 4, scale, seed)
    paths, scores = enumerate_paths(crf, emissions.detach())
    odds, best = scores.softmax(0), paths[scores.argmax()]
    decoded = crf.decode(emissions, torch.tensor([4]))
    assert decoded.labels.tolist() == best == crf.viterbi(emissions, torch.tensor([4])).tolist()
    marginals = (torch.nn.functional.one_hot(torch.tensor(paths), 5) * odds[:, None, None]).sum(0)
    torch.testing.assert_close(decoded.marginals.double(), marginals, rtol=1e-5, atol=1e-6)

    def entity_at(path, start):
        end = start + 1
        while end < len(path) and path[end] == path[start] + 1:
            end += 1
        return path[start], end

    for start, label in enumerate(best):
        expected = odds[[entity_at(path, start) == entity_at(best, start) for path in paths]].sum() * (label % 2)
        assert decoded.span_scores[start].item() == pytest.approx(expected.item(), abs=1e-6)


@schemes
def test_distillation_is_the_cross_entropy_over_paths(scheme):
    (crf, emissions), (teacher, taught) = make(scheme, 3), make(scheme, 3, seed=1)
    expected = -(
        enumerate_paths(teacher, taught)[1].softmax(0).detach() * enumerate_paths(crf, emissions)[1].log_softmax(0)
    ).sum()
    got = crf.distillation_loss(emissions, torch.tensor([3]), teacher, taught)
    assert_same_with_gradients(got, expected, [emissions, crf.transitions])


def textbook(crf, emissions, reduce):
    tags = tags_of(crf.scheme)
    legal = torch.tensor([[is_legal(crf.scheme, before, after) for after in tags] for before in tags])
    moves = crf.transitions.double().masked_fill(~legal, -1e12)
    alpha = moves[0] + emissions[0]
    for row in emissions[1:]:
        alpha = reduce(alpha[:, None] + moves, 0) + row
    return reduce(alpha + moves[:, 0], 0)


@schemes
@pytest.mark.parametrize("scale", [1, 1000, "never forgets"])
def test_long_chains_equal_the_textbook_recursion(scheme, scale):
    crf, emissions = make(scheme, 700, 1 if scale == "never forgets" else scale)
    if scale == "never forgets":  # one entity of 700 characters, whose label the first one decides
        with torch.no_grad():
            crf.transitions.zero_()
            emissions.mul_(0.01)[:, [number for number, tag in enumerate(tags_of(scheme)) if tag[0] == "I"]] += 20
            emissions[0, 1] += 2
    lengths, inputs = torch.tensor([700]), [emissions, crf.transitions]
    loss = crf.loss(emissions, lengths, crf.viterbi(emissions, lengths))
    expected = textbook(crf, emissions, torch.logsumexp) - textbook(crf, emissions, torch.amax)
    assert_same_with_gradients(loss, expected, inputs)


@schemes
def test_texts_do_not_affect_each_other_and_may_be_empty(scheme):
    crf, emissions = make(scheme, 130)
    lengths = torch.tensor([0, 70, 1, 0, 59, 0])
    together = crf.decode(emissions, lengths)
    alone = [crf.decode(rows, torch.tensor([len(rows)])) for rows in emissions.split(lengths.tolist())]
    for column, parts in zip(together, zip(*alone, strict=True), strict=True):
        torch.testing.assert_close(column, torch.cat(parts))
    pairs = zip(emissions.split(lengths.tolist()), alone, strict=True)
    losses = [crf.loss(rows, torch.tensor([len(rows)]), decoded.labels) for rows, decoded in pairs]
    assert losses[0].item() == pytest.approx(0, abs=1e-6)
    torch.testing.assert_close(crf.loss(emissions, lengths, together.labels), sum(losses))


@schemes
def test_a_tie_still_gives_a_legal_path(scheme):
    crf = CRF(2, scheme)
    emissions = torch.zeros(200, crf.num_tags)
    emissions[:, 0] = -1
    labels = crf.viterbi(emissions, torch.tensor([200])).tolist()
    assert 0 not in labels
    assert all(after % 2 or after - before in (0, 1) for before, after in pairwise([0, *labels]))


def test_a_stray_inside_label_begins_an_entity():
    crf, emissions = make("BIOES", 4)
    stray, begun = (crf.loss(emissions, torch.tensor([4]), torch.tensor(row)) for row in ([2, 2, 4, 0], [1, 2, 3, 0]))
    assert stray == begun


def test_autocast_changes_nothing():
    crf, emissions = make("BIO", 50)
    arguments = (emissions.bfloat16(), torch.tensor([50]), torch.zeros(50, dtype=torch.long))
    with torch.autocast("cpu", torch.bfloat16):
        loss = crf.loss(*arguments)
    assert loss.dtype == torch.float32
    assert loss == crf.loss(arguments[0].float(), *arguments[1:]) > 1


def train_and_decode(size, device="cpu"):
    crf, emissions = make("BIOES", size)
    crf, emissions, lengths = crf.to(device), emissions.to(device), torch.tensor([size], device=device)
    crf.loss(emissions, lengths, crf.decode(emissions, lengths).labels).backward()


def test_the_number_of_operations_does_not_grow_with_the_text():
    """On a GPU, each would be a kernel launch or a wait for the host."""

    def operations(size):
        with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CPU]) as profile:
            train_and_decode(size)
        return sum(event.cpu_parent is None for event in profile.events())

    assert 100 < operations(20_000) < 2 * operations(1000)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_a_gpu_seldom_waits_for_the_host(recwarn):
    warnings.simplefilter("always")
    torch.cuda.set_sync_debug_mode("warn")
    try:
        train_and_decode(20_000, "cuda")
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert 0 < sum("synchronizing" in str(warning.message) for warning in recwarn) < 200

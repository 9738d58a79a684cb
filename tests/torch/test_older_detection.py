"""The wheel's functions for object detection, which it asks for by name, against their formulas in F64."""

import itertools
import math
import os

import pytest
import torch
import torch_npu
from torch.testing import assert_close

pytestmark = pytest.mark.skipif("910" not in os.environ.get("FOOTHILL_SOC", ""), reason="a 950 has aclnn only")


def agree(on_device, want, tolerance=1e-4):
    assert_close(on_device.cpu().double(), want.double(), rtol=tolerance, atol=tolerance)


def centred(*shape):
    """x, y, width and height along the last axis."""
    return torch.cat([torch.rand(*shape, 2) * 20, torch.rand(*shape, 2) * 8 + 2], -1)


def corners(boxes):
    return torch.cat([boxes[..., :2] - boxes[..., 2:4] / 2, boxes[..., :2] + boxes[..., 2:4] / 2, boxes[..., 4:]], -1)


def sides(boxes):
    return boxes[..., 2:4] - boxes[..., :2]


def middle(boxes):
    return (boxes[..., 2:4] + boxes[..., :2]) / 2


def shared_area(a, b):
    return (a[..., 2:].minimum(b[..., 2:]) - a[..., :2].maximum(b[..., :2])).relu().prod(-1)


def iou(a, b):
    shared = shared_area(a, b)
    return shared / (sides(a).prod(-1) + sides(b).prod(-1) - shared)


def penalised(kind, a, b, of_truth):
    overlap = shared_area(a, b) / sides(b).prod(-1) if of_truth else iou(a, b)
    hull = a[..., 2:].maximum(b[..., 2:]) - a[..., :2].minimum(b[..., :2])
    if kind == "giou":
        return overlap - 1 + (sides(a).prod(-1) + sides(b).prod(-1) - shared_area(a, b)) / hull.prod(-1)
    near = overlap - (middle(a) - middle(b)).square().sum(-1) / hull.square().sum(-1)
    mismatch = (2 / math.pi * (torch.atan2(*sides(a).unbind(-1)) - torch.atan2(*sides(b).unbind(-1)))) ** 2
    return near if kind == "diou" else near - mismatch * (mismatch / (1 - overlap + mismatch)).detach()


@pytest.mark.parametrize(
    ("kind", "by_centres", "mode"), [("giou", True, 0), *itertools.product(("diou", "ciou"), (True, False), (0, 1))]
)
def test_penalised_overlaps_and_their_gradients(kind, by_centres, mode):
    given = [boxes if by_centres else corners(boxes) for boxes in (centred(40), centred(40))]
    grad = torch.randn(40)
    leaves = [boxes.double().requires_grad_() for boxes in given]
    want = penalised(kind, *(map(corners, leaves) if by_centres else leaves), mode)
    device = [boxes.T.contiguous().npu().requires_grad_() for boxes in given]
    got = getattr(torch_npu, f"npu_{kind}")(*device, by_centres, False, mode).flatten()
    agree(got, want)
    for ours, theirs in zip(
        torch.autograd.grad(got, device, grad.npu()), torch.autograd.grad(want, leaves, grad), strict=True
    ):
        agree(ours.T, theirs)


def test_overlaps_of_all_pairs_have_a_row_for_each_true_box():
    boxes, truths = corners(centred(7)).half().float(), corners(centred(5)).half().float()
    a, b = boxes.double(), truths.double()[:, None]
    agree(torch_npu.npu_diou(boxes.T.npu(), truths.T.npu(), False, True, 0), penalised("diou", a, b, False))
    shared, own, true = shared_area(a, b), (sides(a) + 0.01).prod(-1), (sides(b) + 0.01).prod(-1)
    agree(torch_npu.npu_ptiou(boxes.npu(), truths.npu(), 0), shared / (own + true - shared), 1e-3)
    agree(torch_npu.npu_ptiou(boxes.npu(), truths.npu(), 1), shared / true, 1e-3)


def turned(*shape):
    return torch.cat([centred(*shape), torch.rand(*shape, 1) * 360 - 180], -1)


def outline(box):
    x, y, width, height, degrees = box.tolist()
    turn = complex(math.cos(math.radians(degrees)), math.sin(math.radians(degrees)))
    return [complex(x, y) + turn * complex(i * width, j * height) / 2 for i, j in ((1, 1), (-1, 1), (-1, -1), (1, -1))]


def edges(points):
    return zip(points, points[1:] + points[:1], strict=True)


def clipped_area(a, b):
    """By cutting one outline with each edge of the other."""
    points = outline(a)
    for start, end in edges(outline(b)):
        left = []
        for p, q in edges(points):
            here, there = (((point - start) / (end - start)).imag for point in (p, q))
            left += [p] * (here >= 0)
            left += [p + (q - p) * here / (here - there)] if here * there < 0 else []
        points = left
    return sum((p.conjugate() * q).imag for p, q in edges(points)) / 2


def turned_iou(a, b):
    shared = clipped_area(a, b)
    return shared / (a[2] * a[3] + b[2] * b[3] - shared)


def test_rotated_overlaps():
    a, b = turned(2, 9), turned(2, 6)
    b[0, 0] = a[0, 0]
    a[1, :2, 4], b[1, :2, 4] = 90, 0
    shared = torch.tensor([[[clipped_area(p, q) for q in b[n]] for p in a[n]] for n in range(2)], dtype=torch.double)
    own, other = a[..., 2:4].prod(-1)[:, :, None], b[..., 2:4].prod(-1)[:, None]
    agree(torch_npu.npu_rotated_overlaps(a.npu(), b.npu(), False), shared)
    agree(torch_npu.npu_rotated_overlaps(corners(a).npu(), corners(b).npu(), True), shared)
    agree(torch_npu.npu_rotated_iou(a.npu(), b.npu(), False, 0), shared / (own + other - shared))
    agree(torch_npu.npu_rotated_iou(a.npu(), b.npu(), False, 1), shared / own)


def test_boxes_are_encoded_and_decoded():
    anchors, truths = corners(centred(9)).half().float(), corners(centred(9)).half().float()
    a, b = anchors.double(), truths.double()
    means, deviations = (0.5, 0.25, -0.5, 0), (2, 1, 0.5, 4)
    code = torch.cat([(middle(b) - middle(a)) / (sides(a) + 1), ((sides(b) + 1) / (sides(a) + 1)).log()], 1)
    code = (code - torch.tensor(means)) / torch.tensor(deviations)
    agree(torch_npu.npu_bounding_box_encode(anchors.npu(), truths.npu(), *means, *deviations), code, 3e-3)
    boxes = torch_npu.npu_bounding_box_decode(anchors.npu(), code.float().npu(), *means, *deviations, (15, 18), 0.01)
    agree(boxes, b.relu().minimum(torch.tensor([17, 14, 17, 14])))

    strides = torch.arange(8, 17, dtype=torch.int32)
    shift = ((middle(b) - middle(a)) / strides[:, None] + 0.5).clamp(0, 1)
    want = torch.cat([shift, (sides(b) / sides(a)).log()], 1)
    agree(torch_npu.npu_yolo_boxes_encode(anchors.npu(), truths.npu(), strides.npu(), False), want)


def test_rotated_boxes_are_encoded_and_decoded():
    anchors, truths = corners(turned(2, 4)), corners(turned(2, 4))
    anchors[..., 4] /= 3
    truths[..., 4] /= 3
    a, b, weights = anchors.double(), truths.double(), torch.tensor([1, 2, 3, 4, 0.5])
    slope = b[..., 4:].deg2rad().tan() - a[..., 4:].deg2rad().tan()
    code = torch.cat([(middle(b) - middle(a)) / sides(a), (sides(b) / sides(a)).log(), slope], -1) * weights
    agree(torch_npu.npu_rotated_box_encode(anchors.mT.npu(), truths.mT.npu(), weights.npu()), code.mT)
    agree(torch_npu.npu_rotated_box_decode(anchors.mT.npu(), code.mT.float().npu(), weights.npu()), b.mT)


def survivors(boxes, scores, most_overlap, least_score=-math.inf, overlap=iou):
    boxes, kept = boxes.double(), []
    for place in scores.argsort(descending=True, stable=True).tolist():
        if scores[place] > least_score and all(overlap(boxes[place], boxes[other]) <= most_overlap for other in kept):
            kept.append(place)
    return kept


@pytest.mark.parametrize(("count", "limit"), [(1, 3), (150, 5), (150, 30), (150, 200)])
def test_suppression(count, limit):
    boxes, scores = corners(centred(count)), torch.randint(2, 40, (count,)) / 40
    want = survivors(boxes, scores, 0.3, 0.1)[:limit]
    thresholds = torch.tensor(0.3).npu(), torch.tensor(0.1).npu()
    for given in boxes, boxes[:, [2, 1, 0, 3]]:
        places, found = torch_npu.npu_nms_v4(given.npu(), scores.npu(), limit, *thresholds)
        assert found.item() == len(want)
        assert places.tolist() == want + [0] * (limit - len(want))


def test_suppression_with_a_mask():
    rows = torch.cat([corners(centred(100)), torch.rand(100, 1)], 1)
    boxes, places, mask = torch_npu.npu_nms_with_mask(rows.npu(), 0.4)
    assert torch.equal(boxes.cpu(), rows)
    assert places.cpu()[mask.cpu() == 1].tolist() == sorted(survivors(rows[:, :4], rows[:, 4], 0.4))


@pytest.mark.parametrize(("sets", "total"), [(1, 7), (3, 20)])
def test_suppression_by_class(sets, total):
    boxes, scores = corners(centred(2, 40, sets)), torch.rand(2, 40, 3)
    got = [result.cpu() for result in torch_npu.npu_batch_nms(boxes.npu(), scores.npu(), 0.5, 0.2, 4, total)]
    for image in range(2):
        best = sorted(
            (-scores[image, place, kind].item(), kind, *boxes[image, place, kind % sets].tolist())
            for kind in range(3)
            for place in survivors(boxes[image, :, kind % sets], scores[image, :, kind], 0.2, 0.5)[:4]
        )[:total]
        want = torch.tensor(best + [(0,) * 6] * (total - len(best)))
        assert got[3][image] == len(best)
        assert torch.equal(torch.cat([-got[1][image, :, None], got[2][image, :, None], got[0][image]], 1), want)


@pytest.mark.parametrize("limit", [-1, 4])
def test_suppression_of_rotated_boxes(limit):
    boxes, scores = turned(70), torch.rand(70)
    want = survivors(boxes, scores, 0.2, 0.1, turned_iou)[: limit if limit > 0 else None]
    clockwise = corners(boxes) * torch.tensor([1, 1, 1, 1, -1])
    for mode, given in enumerate((boxes, clockwise)):
        places, found = torch_npu.npu_nms_rotated(given.npu(), scores.npu(), 0.2, 0.1, limit, mode)
        assert (places.tolist(), found.item()) == (want, len(want))


def test_anchors_are_matched_with_true_boxes():
    boxes = torch.tensor([[0.0, 0, 4, 4], [16, 4, 22, 8], [17, 5, 21, 7]])
    flags = torch_npu.npu_anchor_response_flags(boxes.npu(), [2, 3], [8, 4], 2)
    assert flags.tolist() == [1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1]

    overlaps = torch.tensor([[0.9, 0.3, 0.0, 0.6, 0.1], [0.1, 0.4, 0.4, 0.7, 0.1], [0.2, 0.2, 0.45, 0.8, 0.45]])
    responsible = torch.tensor([1, 1, 1, 0, 1], dtype=torch.uint8)
    best = overlaps.amax(0), overlaps.argmax(0).int(), torch.tensor([0.9, 0.4, 0.45]), torch.tensor([0, 1, 2]).int()
    given = [tensor.npu() for tensor in (torch.full((5,), -1.0), overlaps, responsible, *best)]
    for truths, least, ties, want in [
        (3, 0.0, True, [1, 2, 3, -1, 3]),
        (3, 0.0, False, [1, 2, 3, -1, -1]),
        (2, 0.0, True, [1, 2, 2, -1, -1]),
        (3, 0.95, True, [1, -1, -1, -1, -1]),
    ]:
        assert torch_npu.npu_grid_assign_positive(*given, truths, 0.5, least, ties).tolist() == want


def test_position_sensitive_pooling_and_its_gradient():
    images, grad = torch.randn(2, 12, 6, 7), torch.randn(4, 3, 2, 2)
    rois = torch.tensor([[0, 0, 0, 9, 7], [0, 3.4, 2.6, 30, 5], [1, 4, 4, 4, 4], [1, 40, 40, 50, 50]])
    leaf = images.double().requires_grad_()
    want = torch.zeros(4, 3, 2, 2, dtype=torch.double)

    def pixels(near, far, part):
        start, length = round(near) / 2, (round(far) + 1 - round(near)) / 4
        return slice(math.floor(start + part * length), math.ceil(start + (part + 1) * length))

    for (place, (image, x1, y1, x2, y2)), i, j in itertools.product(enumerate(rois.tolist()), range(2), range(2)):
        if (part := leaf[int(image), 2 * i + j :: 4, pixels(y1, y2, i), pixels(x1, x2, j)]).numel():
            want[place, :, i, j] = part.mean((1, 2))
    device = images.npu().requires_grad_()
    got = torch_npu.npu_ps_roi_pooling(device, rois.reshape(2, 2, 5).mT.npu(), 0.5, 2, 3)
    agree(got, want)
    agree(torch.autograd.grad(got, device, grad.npu())[0], torch.autograd.grad(want, leaf, grad)[0])


def test_deformable_convolution_and_its_gradients():
    given = torch.randn(1, 2, 4, 5), torch.randn(3, 2, 2, 2), torch.rand(1, 12, 2, 4) - 0.5
    x, weight, offsets = leaves = [tensor.double().requires_grad_() for tensor in given]
    across, down, factor = offsets.reshape(3, 2, 2, 2, 4)
    rows = torch.arange(2)[:, None, None, None] + 2 * torch.arange(2)[:, None] + down
    columns = torch.arange(2)[:, None, None] + torch.arange(4) + across
    shares = [(1 - (at[..., None] - torch.arange(size)).abs()).relu() for at, size in ((rows, 4), (columns, 5))]
    want = torch.einsum("chw,ijpqh,ijpqw,ijpq,mcij->mpq", x[0], *shares, factor, weight)[None]
    device = [tensor.npu().requires_grad_() for tensor in given]
    got, _ = torch_npu.npu_deformable_conv2d(*device, None, kernel_size=[2, 2], stride=[1, 1, 2, 1], padding=[0] * 4)
    grad = torch.randn(1, 3, 2, 4)
    agree(got, want)
    for ours, theirs in zip(
        torch.autograd.grad(got, device, grad.npu()), torch.autograd.grad(want, leaves, grad), strict=True
    ):
        agree(ours, theirs)

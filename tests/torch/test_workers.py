"""Workers that run only attention or only experts, and other waits."""

import torch
import torch_npu
from torch.testing import assert_close

TOKENS, CHOICES, HIDDEN = 4, 3, 256


def holder(side, window):
    return torch_npu._afd.create_schedule_context_holder(
        schedule_mode=int(side == "attention"),
        session_num=1,
        micro_batch_num=1,
        micro_batch_size=TOKENS,
        selected_expert_num=CHOICES,
        expert_num=5,
        attn_to_ffn_token_size=2 * HIDDEN,
        ffn_to_attn_token_size=2 * HIDDEN,
        **{f"{side}_window": window.data_ptr(), f"{side}_window_size": window.numel()},
    )


def send(window, head, rows):
    window[512 : 512 + 2 * rows.numel()].view(torch.half).copy_(rows.flatten())
    window[: 4 * len(head)].view(torch.int32).copy_(torch.tensor(head, dtype=torch.int32))


def test_tokens_are_scheduled_and_batched():
    window = torch.empty(1 << 13, dtype=torch.int8, device="npu")
    schedule = holder("ffn", window)
    rows, experts = torch.randn(TOKENS * CHOICES, HIDDEN).half(), torch.randint(5, (TOKENS * CHOICES,))
    send(window, [1, 0, *experts.tolist()], rows)
    context = torch_npu.ffn_worker_scheduler(schedule.get_schedule_context_tensor())
    y, _, _, _, tokens, offsets, _, count = torch_npu.npu_ffn_worker_batching(context, 5, [1, TOKENS, CHOICES, HIDDEN])
    order = experts.argsort(stable=True)
    assert torch.equal(y.cpu(), rows[order])
    assert (tokens * CHOICES + offsets).tolist() == order.tolist()
    assert count.item() == len(order)


def test_combining_waits_for_another_stream():
    window = torch.empty(1 << 13, dtype=torch.int8, device="npu")
    schedule = holder("attention", window)
    context = schedule.get_schedule_context_tensor()
    rows, scales = torch.randn(TOKENS, CHOICES, HIDDEN).half(), torch.rand(TOKENS, CHOICES - 1)
    given = scales.npu(), torch.tensor([3], dtype=torch.int32).npu()
    with torch.npu.stream(torch.npu.Stream()):
        y, layer = torch_npu.npu_attention_worker_combine(context, *given, HIDDEN, need_schedule=1)
    send(window, [1] * (TOKENS * CHOICES), rows)
    torch.npu.synchronize()
    assert_close(y.cpu(), ((rows[:, :-1].double() * scales[..., None]).sum(1) + rows[:, -1]).half())
    assert layer.item() == 4


def test_sleep_holds_the_stream():
    start, end = (torch.npu.Event(enable_timing=True) for _ in range(2))
    start.record()
    torch.npu._sleep(20_000_000)
    end.record()
    end.synchronize()
    assert start.elapsed_time(end) >= 20

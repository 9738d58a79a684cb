"""Rank 0 runs the experts for the two sessions of attention on ranks 1 and 2. Expert e multiplies by e + 1."""

import os

import torch
import torch.distributed as dist
import torch_npu

torch.npu.set_device(int(os.environ["LOCAL_RANK"]))
dist.init_process_group("hccl")
rank, backend = dist.get_rank(), dist.group.WORLD._get_backend(torch.device("npu"))
team = dict(group=backend.get_hccl_comm_name(rank), world_size=3)
SESSIONS, TOKENS, CHOICES, HIDDEN, EXPERTS = 2, 4, 3, 1024, 3
FLAGS = [1, TOKENS, CHOICES]

backend._window_register_and_exchange(1 << 20, [1, 2] if rank == 0 else [0])
side, window = "attention" if rank else "ffn", backend._get_window_mem()
holder = torch_npu._afd.create_schedule_context_holder(
    schedule_mode=min(rank, 1),
    session_num=SESSIONS,
    micro_batch_num=1,
    micro_batch_size=TOKENS,
    selected_expert_num=CHOICES,
    expert_num=EXPERTS + 1,
    attn_to_ffn_token_size=2 * HIDDEN,
    ffn_to_attn_token_size=2 * HIDDEN,
    **{f"{side}_window": window.data_ptr(), f"{side}_window_size": window.numel()},
)
context = holder.get_schedule_context_tensor()
dist.barrier()


def ints(values):
    return torch.as_tensor(values, dtype=torch.int32).npu()


def run_experts():
    torch_npu.ffn_worker_scheduler_(context, sync_group_size=SESSIONS)
    rows, groups, *ids, _, count = torch_npu.npu_ffn_worker_batching(
        context, EXPERTS + 1, [SESSIONS, TOKENS, CHOICES, HIDDEN]
    )
    factors = (groups[:, 0] + 1).cpu().repeat_interleave(groups[:, 1].cpu())
    rows[: len(factors)] *= factors[:, None].half().npu()
    shapes = dict(token_info_table_shape=FLAGS, token_data_shape=[*FLAGS, HIDDEN])
    torch_npu.npu_ffn_to_attention(rows, *ids, count, **team, **shapes, attn_rank_table=ints([1, 2]))


def run_attention(layer):
    x, weights = torch.randint(-4, 5, (TOKENS, HIDDEN)).double(), torch.randint(1, 4, (TOKENS, CHOICES - 1)).double()
    chosen = torch.rand(TOKENS, EXPERTS).argsort()[:, : CHOICES - 1]
    # Session 1 takes expert 0's second replica, which is really expert 2.
    table = [[[2, 0, 0, 0, 2], [1, 0, 1, 0, 0], [1, 0, 2, 0, 0], [1, 0, 3, 0, 0]]]
    served = torch.tensor([2 * (rank - 1), 1, 2])[chosen]
    torch_npu.npu_attention_to_ffn(
        x[None].half().npu(),
        *map(ints, ([rank - 1], [0], [layer], chosen[None], table)),
        **team,
        ffn_token_info_table_shape=[SESSIONS, 1, 2 + TOKENS * CHOICES],
        ffn_token_data_shape=[SESSIONS, *FLAGS, HIDDEN],
        attn_token_info_table_shape=FLAGS,
        moe_expert_num=EXPERTS,
    )
    y, _ = torch_npu.npu_attention_worker_combine(
        context, weights.float().npu(), ints([layer]), HIDDEN, need_schedule=1
    )
    assert torch.equal(y.cpu().double(), x * ((weights * (served + 1)).sum(1, keepdim=True) + EXPERTS + 1))


for layer in range(3):
    run_attention(layer) if rank else run_experts()
torch.npu.synchronize()
dist.barrier()
print("passed.", flush=True)
dist.destroy_process_group()

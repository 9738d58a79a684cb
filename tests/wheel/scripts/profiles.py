import json

import torch
import torch_npu

x = torch.ones(256, 256, device="npu")
with torch.profiler.profile() as profile:
    for _ in range(3):
        x @ x
profile.export_chrome_trace("kineto.json")
rows = {
    row.key: [row.count, row.self_device_time_total] for row in profile.key_averages() if row.self_device_time_total
}

schedule = torch_npu.profiler.schedule(wait=1, warmup=1, active=2, repeat=2)
handler = torch_npu.profiler.tensorboard_trace_handler("profiles")
with torch_npu.profiler.profile(schedule=schedule, on_trace_ready=handler, profile_memory=True) as profile:
    for _ in range(8):
        x.sin()
        torch.npu.synchronize()  # or the wheel's queue may carry it into the next step
        profile.step()

torch.npu.memory._record_memory_history(stacks="python")
kept = torch.empty(12345 * 512, dtype=torch.uint8, device="npu")
torch.npu.memory._dump_snapshot("snapshot.pickle")
with open("rows.json", "w") as file:
    json.dump(rows, file)

"""What scripts use besides operators."""

import json

import pytest
import small_models as small
import torch
import torch_npu
from small_models import moved
from torch.testing import assert_close
from torch_npu.npu._npugraph_conditional_nodes import if_else_node


def test_saving_and_loading(tmp_path):
    model, inputs = small.gpt2()
    model.to("npu").save_pretrained(tmp_path)
    torch.save(model.state_dict(), tmp_path / "state.pt")
    on_device, on_host = torch.load(tmp_path / "state.pt"), torch.load(tmp_path / "state.pt", map_location="cpu")
    assert {value.device.type for value in on_device.values()} == {"npu"}
    assert_close(moved(on_device, "cpu"), on_host, rtol=0, atol=0)
    assert_close(on_host, moved(model.state_dict(), "cpu"), rtol=0, atol=0)
    inputs = moved(inputs, "npu")
    assert type(model).from_pretrained(tmp_path).to("npu")(**inputs).loss.item() == model(**inputs).loss.item()


@pytest.mark.parametrize("count", [6, 1 << 18])
def test_pinned_copies_that_do_not_block(count):
    source = torch.arange(float(count)).pin_memory()
    assert source.is_pinned()
    result = (source.to("npu", non_blocking=True) * 2).to("cpu", non_blocking=True)
    torch.npu.synchronize()
    assert torch.equal(result, source * 2)


def test_swapped_memory():
    tensors = [
        torch_npu.empty_with_swapped_memory([1024], dtype=torch.float32, device="npu").fill_(i) for i in range(200)
    ]
    assert [(tensor * 1).sum().item() for tensor in tensors] == [1024 * i for i in range(200)]


def test_streams_and_events():
    side = torch.npu.Stream()
    start, end = torch.npu.Event(enable_timing=True), torch.npu.Event(enable_timing=True)
    x = torch.ones(256, 256, device="npu")
    side.wait_stream(torch.npu.current_stream())
    with torch.npu.stream(side):
        start.record()
        y = x @ x
        end.record()
    end.wait()
    y.record_stream(torch.npu.current_stream())
    assert (y + 1).unique().tolist() == [257]
    end.synchronize()
    assert end.query() and side.query()
    assert start.elapsed_time(end) > 0


@torch.no_grad()
def test_a_graph_replays_on_new_inputs():
    layer = torch.nn.Sequential(torch.nn.Linear(16, 32), torch.nn.GELU("tanh"), torch.nn.LayerNorm(32))
    batches = torch.randn(3, 4, 16)
    want = layer(batches)
    layer.to("npu")
    x = torch.zeros(4, 16, device="npu")
    graph = torch.npu.NPUGraph()
    with torch.npu.graph(graph):
        y = layer(x)
    for batch, expected in zip(batches, want, strict=True):
        x.copy_(batch)
        graph.replay()
        assert_close(y.cpu(), expected)


def test_a_graph_chooses_its_branch_at_each_replay():
    x, graph = torch.ones(2, device="npu"), torch.npu.NPUGraph()
    with torch.npu.graph(graph):
        y = if_else_node(x.sum() > 0, lambda x: x * 10, lambda x: x - 1, (x,))
    for value, wanted in (2, 20), (-2, -3), (3, 30):
        x.fill_(value)
        graph.replay()
        assert y.tolist() == [wanted] * 2


def test_a_graph_lists_its_tasks(tmp_path):
    x, graph = torch.ones(4, device="npu"), torch.npu.NPUGraph()
    with torch.npu.graph(graph):
        x.mul(x).exp()
    graph.debug_dump(str(tmp_path / "graph.json"))
    assert [task["name"] for task in json.loads((tmp_path / "graph.json").read_text())] == ["aclnnMul", "aclnnExp"]
    assert (tmp_path / "graph.aligned.json").exists()


@torch.no_grad()
def test_a_function_compiled_to_a_graph():
    def function(x, weight):
        return (x @ weight).softmax(-1) + x.sum()

    compiled = torch.compile(function, backend="npugraph_ex", dynamic=False)
    for x, weight in torch.randn(3, 2, 8, 8):
        assert_close(compiled(x.npu(), weight.npu()).cpu(), function(x, weight))


def test_a_task_of_a_graph_is_updated_while_its_replay_waits():
    x, y = torch.arange(3.0, device="npu"), torch.zeros(3, device="npu")
    graph, ready, updates = torch.npu.NPUGraph(), torch.npu.ExternalEvent(), torch.npu.Stream()
    with torch.npu.graph(graph):
        stream = torch.npu.current_stream()
        ready.wait(stream)
        ready.reset(stream)
        torch.npu.graph_task_group_begin(stream)
        torch.add(x, 1, out=y)
        group = torch.npu.graph_task_group_end(stream)
    for step in 10, 20:
        graph.replay()
        with torch.npu.stream(updates):
            torch.npu.graph_task_update_begin(updates, group)
            torch.add(x, step, out=y)
            torch.npu.graph_task_update_end(updates)
            ready.record(updates)
        assert y.tolist() == [step, step + 1, step + 2]


def test_hints_and_limits_on_cores():
    x, side = torch.ones(8, device="npu"), torch.npu.Stream()
    torch_npu.npu_prefetch(x, None, 32)
    torch.npu.set_stream_limit(side, 4, 8)
    assert torch.npu.get_stream_limit(side) == {"cube_core_num": 4, "vector_core_num": 8}
    side.wait_stream(torch.npu.current_stream())
    with torch.npu.stream(side):
        assert (x + x).sum().item() == 16
    torch.npu.reset_stream_limit(side)


def test_a_graph_draws_new_random_values():
    x = torch.ones(4096, device="npu")
    graph = torch.npu.NPUGraph()
    with torch.npu.graph(graph):
        y = torch.rand_like(x)
    draws = []
    for _ in range(2):
        graph.replay()
        draws.append(y.cpu())
        assert draws[-1].mean().item() == pytest.approx(0.5, abs=0.03)
    assert not torch.equal(*draws)


def test_data_loader_workers_after_the_device_has_started():
    total = torch.zeros(3, device="npu")
    rows = torch.arange(96.0).view(32, 3)
    for batch in torch.utils.data.DataLoader(rows, batch_size=4, num_workers=2, pin_memory=True, timeout=120):
        assert batch.is_pinned()
        total += batch.to("npu", non_blocking=True).sum(0)
    assert total.tolist() == rows.sum(0).tolist()


def test_two_devices():
    assert torch.npu.device_count() == 2
    x = torch.arange(4.0, device="npu:0", requires_grad=True)
    y = (x * 2).to("npu:1").square()
    y.sum().backward()
    assert y.device == torch.device("npu:1")
    assert y.tolist() == [0, 4, 16, 36]
    assert x.grad.tolist() == [0, 8, 16, 24]
    torch.npu.synchronize(1)
    assert len({str(torch.npu.get_device_properties(device).uuid) for device in (0, 1)}) == 2


def test_a_queue_waits_for_an_event_that_the_other_has_destroyed():
    for _ in range(300):
        x = torch.arange(4.0, device="npu:0", requires_grad=True)
        y = (x * 2).to("npu:1").square()
        y.sum().backward()
        assert (y.tolist(), x.grad.tolist()) == ([0, 4, 16, 36], [0, 8, 16, 24])


def test_the_wheel_asks_a_910b_for_the_tanh_form_of_gelu():
    x = torch.tensor([-2.7], device="npu")
    is_910b = "910" in torch.npu.get_device_name()
    assert torch.nn.functional.gelu(x).item() == pytest.approx(-0.008888 if is_910b else -0.009361, abs=1e-6)
    assert torch.nn.functional.gelu(x, approximate="tanh").item() == pytest.approx(-0.008888, abs=1e-6)


def test_printing():
    assert str(torch.tensor([1.5, 0, -2], device="npu")) == "tensor([ 1.5000,  0.0000, -2.0000], device='npu:0')"


def test_running_out_of_memory_is_survived():
    with pytest.raises(torch.OutOfMemoryError):
        torch.empty(1 << 40, device="npu")
    assert torch.ones(3, device="npu").sum().item() == 3


def test_a_refusal_names_only_its_own_cause():
    x = torch.ones(2, 2, dtype=torch.complex64).to("npu")
    with pytest.raises(RuntimeError, match="aclnnFloor: self has dtype COMPLEX64") as refusal:
        torch.ops.aten.floor(x).cpu()
    assert "161002" in str(refusal.value)
    assert "context" not in str(refusal.value)

"""Tensors and events that torch.multiprocessing passes to another process."""

import torch
import torch.multiprocessing as mp


def double_when_told(connection):
    tensor, event = connection.recv()
    connection.send(tensor.tolist())
    connection.recv()
    event.wait()
    tensor.mul_(2)
    event.record()
    event.ipc_handle()  # waits for the wheel's own queue
    connection.send("recorded")
    connection.recv()


def test_a_tensor_and_an_event_in_two_processes():
    context = mp.get_context("spawn")
    own, theirs = context.Pipe()
    child = context.Process(target=double_when_told, args=(theirs,), daemon=True)
    child.start()
    theirs.close()
    neighbour, tensor = torch.ones(3, device="npu"), torch.arange(4.0, device="npu")[1:]
    event = torch.npu.Event(interprocess=True)
    own.send((tensor, event))
    assert own.recv() == [1, 2, 3]
    tensor.add_(10)
    event.record()
    event.ipc_handle()
    own.send("recorded")
    own.recv()
    event.synchronize()
    assert tensor.tolist() == [22, 24, 26]
    assert neighbour.tolist() == [1, 1, 1]
    own.send("done")
    child.join()
    assert child.exitcode == 0

"""The papers' networks alone, beside the same weights in PyTorch and in ONNX Runtime.

A model file has its first layers folded into a table. They are factored out of it again, so that
the peers run the layers that they would have been given.
"""

import time
import warnings
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import median_low
from typing import Any

import onnxruntime
import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from measure.commands import output_of, print_table, train
from recipes.tables import read_tsv, write_jsonl

BATCH_SIZE = 192
VECTOR_DIMENSIONS = 300
# A core has two units, each for 32 products in 16 bits with AVX-512 and for 16 with AVX2.
PEAK_PRODUCTS_IN_A_CYCLE = 64 if "avx512bw" in Path("/proc/cpuinfo").read_text("utf-8") else 32


def unpadded(tensor: Tensor, dimension: int, blocks: int, width: int) -> Tensor:
    parts = tensor.unflatten(dimension, (blocks, -1)).narrow(dimension + 1, 0, width)
    return parts.flatten(dimension, dimension + 1)


def factored(table: Tensor, rank: int) -> tuple[Tensor, Tensor]:
    basis = torch.linalg.svd(table, full_matrices=False).Vh[:rank].T
    return table @ basis, basis


class Twin(nn.Module):  # type: ignore[misc]
    def __init__(self, model: Path, width: int) -> None:
        super().__init__()
        saved = {name.removeprefix("network."): value for name, value in load_file(model).items()}
        table = saved["table"] * saved["table.scales"][:, None]
        self.has_convolution = "to_gates.weight" in saved
        gates = 3 if self.has_convolution else 4
        if self.has_convolution:
            self.words, taps = factored(unpadded(table, 1, 3, width), VECTOR_DIMENSIONS)
            self.filters = taps.unflatten(0, (3, width)).permute(1, 2, 0).contiguous()
            self.filter_bias = saved["table.bias"][:width]
            weights = unpadded(saved["to_gates.weight"], 0, 2 * gates, width)[:, :width]
            bias = saved["to_gates.bias"]
        else:
            self.words, weights = factored(unpadded(table, 1, 2 * gates, width), width)
            bias = saved["table.bias"]
        self.recurrence = (nn.GRU if self.has_convolution else nn.LSTM)(
            width, width, batch_first=True, bidirectional=True
        )
        state = {}
        for i, (name, suffix) in enumerate([("forwards", "l0"), ("backwards", "l0_reverse")]):
            state[f"weight_ih_{suffix}"] = weights.chunk(2)[i]
            state[f"bias_ih_{suffix}"] = unpadded(bias, 0, 2 * gates, width).chunk(2)[i]
            state[f"weight_hh_{suffix}"] = unpadded(saved[f"{name}.weight"], 0, gates, width)[
                :, :width
            ]
            state[f"bias_hh_{suffix}"] = unpadded(saved[f"{name}.bias"], 0, gates, width)
        self.recurrence.load_state_dict(state)
        for name in {"output.weight", "attention_hidden.weight"} & saved.keys():
            saved[name] = unpadded(saved[name], 1, 2, width)
        self.saved = saved

    def dense(self, name: str, values: Tensor) -> Tensor:
        return nn.functional.linear(
            values, self.saved[f"{name}.weight"], self.saved[f"{name}.bias"]
        )

    def forward(self, rows: Tensor) -> Tensor:
        words = nn.functional.embedding(rows, self.words)
        if self.has_convolution:
            words = nn.functional.conv1d(
                words.transpose(1, 2), self.filters, self.filter_bias, padding=1
            )
            return self.dense("output", self.recurrence(words.relu().transpose(1, 2))[0].amax(1))
        states = self.recurrence(words)[0]
        scores = self.dense("attention_score", self.dense("attention_hidden", states).tanh())
        return self.dense("output", (states * scores.softmax(1)).sum(1))


def in_onnx_runtime(twin: Twin, path: Path) -> Callable[[Tensor], Any]:
    with warnings.catch_warnings(action="ignore"):
        example = (torch.zeros(1, 3, dtype=torch.long),)
        axes = {"rows": {0: "batch", 1: "length"}}
        torch.onnx.export(
            twin, example, path, input_names=["rows"], dynamic_axes=axes, dynamo=False
        )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(path, options)
    return lambda rows: session.run(None, {"rows": rows.numpy()})[0]


def timed(run: Callable[[Tensor], Any], batches: list[Tensor]) -> tuple[float, float]:
    """The median of five runs, and the share of labels that are webkind's, which start each row."""
    inputs = [batch[:, 1:].contiguous() for batch in batches]
    seconds = []
    for _ in range(5):
        start = time.perf_counter()
        logits = [run(rows) for rows in inputs]
        seconds.append(time.perf_counter() - start)
    labels = torch.cat([torch.as_tensor(each).argmax(1) for each in logits])
    return median_low(seconds), float(
        (labels == torch.cat([batch[:, 0] for batch in batches])).float().mean()
    )


def compare(architecture: str, table: Path, width: int, epochs: int, scratch: Path) -> list[object]:
    flags = ["--arch", architecture, "--width", str(width), "--epochs", str(epochs), "--no-refit"]
    model = train(table, scratch / "network.safetensors", *flags)
    lines = output_of("network_speed", model, table).splitlines()[1:]
    by_length = defaultdict(list)
    for row in map(str.split, lines):
        by_length[len(row)].append(list(map(int, row)))
    batches = [
        batch for rows in by_length.values() for batch in torch.tensor(rows).split(BATCH_SIZE)
    ]
    twin = Twin(model, width).eval()

    def in_webkind() -> tuple[float, ...]:
        return tuple(map(float, output_of("network_speed", model, table).split()[:2]))

    # They take turns, so that a busy spell of the machine hits all.
    with torch.no_grad():
        exported = in_onnx_runtime(twin, scratch / "network.onnx")
        rounds = [(in_webkind(), timed(twin, batches), timed(exported, batches)) for _ in range(3)]
    (ours, cycles_in_a_second), (in_torch, agreement), (in_onnx, _) = map(
        median_low, zip(*rounds, strict=True)
    )
    # Both run 12 or 10 products of the width squared for each word, after their look-ups.
    products = (
        sum(len(line.split()) - 1 for line in lines)
        * width**2
        * (12 if twin.has_convolution else 10)
    )
    rates = [round(len(lines) / seconds) for seconds in (ours, in_torch, in_onnx)]
    return [
        architecture,
        *rates,
        f"{in_torch / ours:.1f}",
        f"{in_onnx / ours:.1f}",
        agreement,
        f"{products / ours / cycles_in_a_second / PEAK_PRODUCTS_IN_A_CYCLE:.0%}",
    ]


def measure(data: Path, scratch: Path) -> None:
    torch.set_num_threads(1)
    urls = scratch / "urls.jsonl"
    write_jsonl(urls, read_tsv(data / "urls/kids-paper/train.tsv")[::6])
    print_table(
        [
            "network",
            "items a second",
            "PyTorch",
            "ONNX Runtime",
            "times PyTorch",
            "times ONNX Runtime",
            "same label",
            "of peak",
        ],
        [
            compare("cnn-bigru", urls, 100, 2, scratch),
            compare("bilstm-attention", data / "forms/tel8/index.tsv", 32, 4, scratch),
        ],
        name="networks",
    )

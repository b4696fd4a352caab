"""Time the reading of a large CSV file, and the lab's analyses on MNIST. Run it with Python."""

import statistics
import tempfile
import timeit
from pathlib import Path

import numpy as np

from backscope.model.analysis.hints import diagnose
from backscope.model.analysis.layers import activation_histograms, weight_histograms
from backscope.model.analysis.probe import probe
from backscope.model.analysis.sample_map import sample_map
from backscope.model.data.builtin import mnist
from backscope.model.data.dataset import DataSource
from backscope.model.data.loading import load_data, table_columns
from backscope.model.training.run import Run
from backscope.model.training.settings import Settings
from backscope.model.training.threads import blas_threads
from backscope.model.training.training import train_run


def show(title, work):
    print(f"{title:<44}{1000 * statistics.median(timeit.repeat(work, number=1, repeat=3)):8.0f} ms")


def main():
    data = mnist()
    spelled = np.array([str(value) for value in range(256)], object)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "mnist.csv"
        for kind, prefix in (("numbers", ""), ("words", "digit ")):
            pairs = zip(data.train.targets, data.train.inputs, strict=True)
            path.write_text("".join(f"{prefix}{label},{','.join(spelled[row])}\n" for label, row in pairs))
            show(f"60,000 × 785 CSV, labels as {kind}", lambda: load_data(DataSource(str(path))))
        show("listing its columns", lambda: table_columns(str(path)))
    run = Run.begin(data, Settings())
    list(train_run(run, run.branches[0], 1))
    with blas_threads():
        seen = probe(run.model, data.test)
        shown = sample_map(seen, 2)
        show("hints", lambda: diagnose(run, run.branches[0]))
        show("histograms", lambda: (weight_histograms(run.model.network), activation_histograms(seen)))
        show("t-SNE map, first", lambda: sample_map(seen, 2))
        show("t-SNE map, from the one before", lambda: sample_map(seen, 2, shown))


if __name__ == "__main__":
    main()

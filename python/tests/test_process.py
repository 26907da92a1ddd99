"""The core shares its process politely."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from newsclust import NewsClust

posix = pytest.mark.skipif(os.name != "posix", reason="needs fork and signals")


def python(code, folder):
    return subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True, timeout=120)


@posix
def test_another_thread_runs_during_a_fit_and_ctrl_c_stops_it(spliced):
    # A shell starts a background job with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.5, signal.raise_signal, [signal.SIGINT])

    def texts():
        yield from spliced[0]
        timer.start()

    # Left alone this would take far longer than the tests do, and the timer needs the GIL.
    model = NewsClust(50, init="sample", n_init=100_000)
    with pytest.raises(KeyboardInterrupt):
        model.fit(texts())
    assert not hasattr(model, "labels_")
    assert len(set(model.set_params(n_init=1).fit_predict(spliced[0]))) == 50


def test_threads_can_share_a_new_model(texts):
    model = NewsClust(5).fit(texts)
    with ThreadPoolExecutor(4) as pool:
        assert [found[0] for found in pool.map(lambda text: model.predict([text]), texts)] == model.labels_.tolist()


@posix
def test_a_forked_child_can_fit_after_its_parent(tmp_path):
    code = """
import multiprocessing
from newsclust import NewsClust
def fit():
    return NewsClust(2).fit_predict(["rain falls", "rain stops", "prices rise", "prices drop"] * 200).tolist()
first = fit()
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.apply(fit) == first)
"""
    assert python(code, tmp_path).stdout == "True\n"


def test_executors_do_not_import_scikit_learn(tmp_path):
    assert python("import sys, newsclust._tasks; print('sklearn' in sys.modules)", tmp_path).stdout == "False\n"

"""Long calls let other threads run, end at Ctrl+C, and work in a forked process."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import raypick

DOWN = [0, 0, -1]


@pytest.fixture(autouse=True)
def ctrl_c_as_in_a_terminal():
    # A shell's background job starts with the signal ignored.
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, earlier)


def test_ctrl_c_from_another_thread_ends_a_cast(scene):
    # The rays take no memory, and the last is bad: a call that got that far would raise a ValueError.
    origins = np.broadcast_to([0.0, 0, 5], (20_000_000, 3))
    far = np.broadcast_to(9.0, len(origins)).copy()
    far[-1] = np.nan
    rows = [
        origins,
        np.broadcast_to(np.array(DOWN, float), origins.shape),
        np.broadcast_to(far[:, None], (len(far), 2)),
    ]
    threading.Timer(0.02, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt) as caught:
        scene._native.occluded(rows, "none")
    assert caught.value.__context__ is None


def test_ctrl_c_ends_the_wait_for_a_long_job(tmp_path):
    path = tmp_path / "long.xyz"
    path.write_text("0.125 0.25 0.5\n1.5 2.5 3.5\n" * 1_500_000)
    scenes = []
    threading.Timer(0.02, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        # `extend` keeps a result without going back to the interpreter, which would see the signal by itself.
        scenes.extend(map(raypick._native.Scene.open, [path]))
    assert scenes == []


def test_a_query_sees_an_edit_of_another_thread_whole_or_not_at_all(scene):
    def move_and_cast(number):
        scene.set_transform(0, np.diag([1, 1, 1 + number % 2, 1]))
        return set(scene.cast(np.broadcast_to([0.5, 0.25, 5], (70_000, 3)), DOWN).t)

    with ThreadPoolExecutor(4) as threads:
        assert all(distances in ({4}, {3}) for distances in threads.map(move_and_cast, range(12)))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_casts_too(scene):
    assert scene.cast([0, 0, 5], DOWN).t == 4
    context = multiprocessing.get_context("fork")
    answers = context.Queue()
    context.Process(target=lambda: answers.put(float(scene.cast([0, 0, 7], DOWN).t)), daemon=True).start()
    assert answers.get(timeout=60) == 6

"""Prints each speed as a ratio to its peer's in the same run."""

import pytest

_measured = {}


@pytest.fixture
def measure(benchmark):
    """Times `run`, which takes `steps` steps, as one entry of a group."""

    def timed(group, name, run, steps):
        benchmark.group = group
        benchmark.pedantic(run, rounds=15, warmup_rounds=1)
        _measured[group, name] = steps / benchmark.stats.stats.min

    return timed


def pytest_terminal_summary(terminalreporter):
    if not _measured:
        return
    terminalreporter.section("steps a second (best of 15), and the ratio to each peer")
    peers = {key: rate for key, rate in _measured.items() if key[1].startswith("peer ")}
    for (group, name), rate in sorted(_measured.items()):
        ratios = [
            f"{rate / peer_rate:.2f}x {peer.removeprefix('peer ')}"
            for (peer_group, peer), peer_rate in peers.items()
            if peer_group == group and (group, name) not in peers
        ]
        terminalreporter.write_line(f"{group:<12}{name:<24}{rate:>12,.0f}   {', '.join(ratios)}")

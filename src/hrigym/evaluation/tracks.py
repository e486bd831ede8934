"""The protocols: which people an agent meets, and how often."""

from dataclasses import dataclass

from hrigym.errors import InputError, match_name


@dataclass(frozen=True)
class Track:
    """People 0 to `people - 1` of the `test` split, each for `visits` episodes."""

    name: str
    visits: int
    people: int


TRACKS = (
    Track("population", 1, 4096),
    Track("personal", 10, 1024),  # first, since it is the default
    Track("personal", 1, 4096),
    Track("personal", 100, 128),
)


def find_track(name: str, visits: int | None = None) -> Track:
    name = match_name(name, [track.name for track in TRACKS], "track")
    named = [track for track in TRACKS if track.name == name]
    for track in named:
        if visits in (None, track.visits):
            return track
    allowed = ", ".join(str(count) for count in sorted(track.visits for track in named))
    raise InputError(f"The {name} track has no budget of {visits!r} visits. Choices: {allowed}.")

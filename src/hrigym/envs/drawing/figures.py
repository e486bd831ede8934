"""People, the robot and speech, drawn alike in every task."""

import math
from collections.abc import Mapping
from typing import Any

from hrigym.engine.layout import FROWN, LAUGH, NEUTRAL, SMILE
from hrigym.envs.drawing.canvas import (
    BLUE,
    FAINT,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PINK,
    RED,
    SKY,
    WHITE,
    Canvas,
    Colour,
    Point,
    arc,
)

RATINGS = ("", "Bad (1 of 4)", "So-so (2 of 4)", "Good (3 of 4)", "Very good (4 of 4)")
CLOTHES = (GREEN, ORANGE, PINK, BLUE, RED, SKY)
_SKIN = "#FFD58A"


def face(
    canvas: Canvas,
    centre: Point,
    radius: float,
    expression: int = NEUTRAL,
    looking_away: bool = False,
    tiredness: float = 0.0,
) -> None:
    x, y = centre
    stroke = max(1.2, radius * 0.07)
    canvas.circle(centre, radius, _SKIN)
    x += 0.25 * radius * looking_away
    for side in (-1, 1):
        eye = (x + side * 0.35 * radius, y - 0.18 * radius)
        if expression == LAUGH:
            canvas.line(arc(eye, (0.15 * radius, 0.12 * radius), math.pi, math.tau), INK, stroke)
        else:
            height = 0.14 * radius * (1.0 - 0.8 * tiredness)
            canvas.polygon(arc(eye, (0.1 * radius, height)), INK)
    if expression == LAUGH:
        mouth = arc((x, y + 0.2 * radius), (0.45 * radius, 0.5 * radius), 0, math.pi)
        canvas.polygon(mouth, "#8A2B2B")
    else:
        bend = {SMILE: 0.28, FROWN: -0.2}.get(expression, 0.0) * radius
        middle = (x, y + 0.42 * radius - bend / 2)
        canvas.line(arc(middle, (0.4 * radius, bend), 0.3, math.pi - 0.3), INK, stroke)


def persons_face(canvas: Canvas, centre: Point, radius: float, person: Mapping[str, Any]) -> None:
    reaction = person["reaction"]
    face(canvas, centre, radius, reaction["face"], reaction["looking_away"], person["tiredness"])


def bust(canvas: Canvas, head: Point, radius: float, person: Mapping[str, Any]) -> None:
    """Head and shoulders. The body ends 3.4 radii below the head's centre."""
    x, y = head
    body = arc((x, y + 3.4 * radius), (1.45 * radius, 2.45 * radius), math.pi, math.tau)
    canvas.polygon(body, CLOTHES[person["slot"] % len(CLOTHES)])
    canvas.circle((x, y - 0.14 * radius), 1.06 * radius, "#5B4636")
    persons_face(canvas, head, radius, person)


def robot(canvas: Canvas, head: Point, radius: float, grimace: bool = False) -> None:
    """From the front, as large as a `bust` of the same radius."""
    x, y = head
    r = radius
    for margin, colour in ((2, GREY), (0, WHITE)):
        body = (x - 1.1 * r, y + 1.05 * r, 2.2 * r, 2.35 * r)
        skull = (x - 1.15 * r, y - 0.9 * r, 2.3 * r, 1.8 * r)
        for left, top, width, height in (body, skull):
            box = (left - margin, top - margin, width + 2 * margin, height + 2 * margin)
            canvas.rect(*box, colour, 0.6 * r + margin)
    canvas.line([(x, y - 0.95 * r), (x, y - 1.3 * r)], GREY, 0.08 * r)
    canvas.circle((x, y - 1.35 * r), 0.14 * r, BLUE)
    canvas.rect(x - 0.9 * r, y - 0.62 * r, 1.8 * r, 1.24 * r, INK, 0.42 * r)
    canvas.rect(x - 0.6 * r, y + 1.55 * r, 1.2 * r, 0.85 * r, FAINT, 0.15 * r)
    canvas.circle((x - 0.38 * r, y - 0.14 * r), (0.25 if grimace else 0.16) * r, SKY)
    canvas.circle((x + 0.38 * r, y - 0.14 * r), (0.08 if grimace else 0.16) * r, SKY)
    if grimace:
        zigzag = [(x + (i - 3) * 0.14 * r, y + (0.28 + 0.14 * (i % 2)) * r) for i in range(7)]
        canvas.line(zigzag, SKY, 0.07 * r)
    else:
        canvas.line(arc((x, y + 0.22 * r), (0.3 * r, 0.16 * r), 0.2, 2.94), SKY, 0.07 * r)


def bubble(
    canvas: Canvas, text: str, centre: Point, speaker: Point, colour: Colour = INK, size: float = 15
) -> None:
    """A speech bubble whose tail points at `speaker`. It is kept inside the canvas."""
    width, height = canvas.text_width(text, size) + 1.6 * size, 2.3 * size
    x = min(max(centre[0], width / 2 + 4), canvas.width - width / 2 - 4)
    y = min(max(centre[1], height / 2 + 4), canvas.height - height / 2 - 4)
    root = min(max(speaker[0], x - width / 2 + size), x + width / 2 - size)
    canvas.polygon([(root - 0.7 * size, y), (root + 0.7 * size, y), speaker], WHITE)
    canvas.rect(x - width / 2, y - height / 2, width, height, WHITE, 0.7 * size)
    canvas.text(text, (x, y), size, colour, "center")


def words(person: Mapping[str, Any]) -> tuple[str, Colour]:
    """What the person says about the last step, or an empty text."""
    reaction = person["reaction"]
    if reaction["leaves"]:
        return "I have to go.", RED
    if reaction["rating"]:
        return RATINGS[reaction["rating"]], INK
    return {1: ("Good!", GREEN), -1: ("No.", RED)}.get(reaction["feedback"], ("", INK))

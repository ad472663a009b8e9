"""Stand-ins for those who are not people. The species is prose, so each kind of being has one plain shape."""

from roadflow.providers.sketch.colours import darker, lighter
from roadflow.providers.sketch.pen import Pen, limb, path
from roadflow.providers.sketch.people import Person
from roadflow.providers.sketch.poses import Pose, View


def draw_animal(pen: Pen, person: Person, pose: Pose) -> None:
    coat, turned = person.top, pose.view is View.SIDE
    if turned:
        pen.shape(limb(path("-2.0,1.25 -2.4,.95 -2.5,.55"), (0.1, 0.08, 0.04)), darker(coat))
    legs = ((-1.55, 0.2), (-0.05, 0.2), (-1.9, 0), (-0.4, 0)) if turned else ((-0.27, 0.1), (0.27, 0.1))
    for index, (x, shade) in enumerate(legs):
        step = 0.3 * pose.walking * turned * (1, -1, -1, 1)[index]
        pen.shape(limb([x + 1.5j, x + 2.1j, x + step + 2.6j], (0.2, 0.13, 0.12)), darker(coat, shade))
    body = "-.3,.75 .2,1.1 .05,1.75 -.9,1.85 -1.9,1.8 -2.15,1.3 -1.8,1.0 -.8,1.0"
    pen.shape(body if turned else "0,.7 .48,1.1 .45,1.75 0,1.9 -.45,1.75 -.48,1.1", coat)
    for x in (-0.28, 0.1) if turned else (-0.33, 0.33):
        pen.oval(complex(x, 0.14), 0.13, 0.19, darker(coat))
    head = "-.4,.5 -.2,.14 .25,.18 .42,.42 .78,.58 .72,.85 .2,.95 -.28,.85"
    pen.shape(head if turned else "0,.1 .42,.3 .42,.72 0,1 -.42,.72 -.42,.3", lighter(coat, 0.2))
    if pose.view is not View.BACK:
        for x in (0.2,) if turned else (-0.17, 0.17):
            pen.oval(complex(x, 0.46), 0.045, 0.05, person.ink, 0)
        pen.oval(0.72 + 0.63j if turned else 0.73j, 0.07, 0.055, person.ink, 0)


def draw_creature(pen: Pen, person: Person, pose: Pose) -> None:
    pen.shape("0,0 .62,.3 .9,1.3 1.1,2.7 .9,3.55 0,3.6 -.9,3.55 -1.1,2.7 -.9,1.3 -.62,.3", person.top)
    if pose.view is not View.BACK:
        for x in (0.12, 0.44) if pose.view is View.SIDE else (-0.22, 0.22):
            pen.oval(complex(x, 0.6), 0.11, 0.13, person.skin, 0.7)
            pen.oval(complex(x, 0.61), 0.045, 0.05, person.ink, 0)

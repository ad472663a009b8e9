KITCHEN = """INT. KITCHEN - NIGHT

MARA, a night nurse, drops her keys beside the kettle. TOM sits in the dark.

MARA
You waited up.

TOM
The boiler died again.

MARA
Did you ring anyone about it?

TOM
At this hour?

IVY comes down the stairs, wrapped in a quilt.

IVY
It is colder upstairs than out.
"""
YARD = """EXT. YARD - DAY

Frost whitens the woodpile. Tom splits a log.

FORECASTER (O.S.)
Snow is expected before evening.

TOM
Wonderful.
"""
VAN = """INT. VAN - DAY

Mara scrapes the windscreen from the inside with a library card.

MARA
Start. Please start.
"""
MORNING = """INT. KITCHEN - DAY

Ivy pours cereal into a saucepan, since every bowl is dirty.

IVY
Breakfast is served.
"""
PIER = """EXT. PIER - DAWN

Gulls lift off a rusted crane. OSKAR coils a rope while Mara watches.

OSKAR
No ferry today.
"""
STORY = (KITCHEN, YARD, VAN, MORNING)

KOREAN = """S#1. 국숫집 / 밤

영수(52, 주인)가 영수증을 센다. 은비는 창밖을 본다.

영수 : 오늘은 그만 닫자.
은비 : 한 그릇만 더요.
기사(E) : 배달 왔습니다!
모두 : 네!

S#2. 골목 / 밤

은비에게 눈이 내려앉는다.
"""

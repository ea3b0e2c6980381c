"""Draws the pictures in fixtures/. Needs Pillow.

Usage: make_fixtures.py DejaVuSans.ttf NanumGothic.ttf wqy-microhei.ttc
"""

import sys
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

RECEIPT = ["Harbour Bakery", "Date|2026-03-15", "Rye bread|4.20", "Total|11.70"]
KOREAN = [
    "푸른숲 마트",
    "2026년 3월 15일",
    "우유 1개|2,500",
    "합계|11,500",
    "이용해 주셔서 감사합니다",
]
RUSSIAN = [
    "ООО РОМАШКА",
    "15 марта 2026 года",
    "САХАР|70,00",
    "ИТОГО|204,90",
    "Спасибо за покупку",
]
HAN = ["北川小吃店", "2026年3月15日", "お預り|¥2,000"]
SENTENCE = (
    "The tenant shall pay 1,100.00 on the first day of each month, and keep the garden, "
    "the cellar and all shared stairs in good order until 2027-06-30."
)


def draw(name: str, rows: list[str], font_file: str, size: int, width: int) -> None:
    """What follows a bar in a row is set flush right."""
    font = ImageFont.truetype(font_file, size)
    pitch = size * 3 // 2
    picture = Image.new("L", (width, pitch * (len(rows) + 1)), "white")
    pen = ImageDraw.Draw(picture)
    for number, row in enumerate(rows, start=1):
        left, _, right = row.partition("|")
        pen.text((size, number * pitch), left, "black", font, anchor="lm")
        pen.text((width - size, number * pitch), right, "black", font, anchor="rm")
    picture.quantize(8).save(
        Path(__file__).parent / "fixtures" / f"{name}.png", optimize=True
    )


if __name__ == "__main__":
    latin, hangul, han = sys.argv[1:]
    draw("receipt", RECEIPT, latin, 24, 400)
    draw("small-print", [SENTENCE], latin, 18, 1400)
    draw("russian", RUSSIAN, latin, 24, 400)
    draw("korean", KOREAN, hangul, 24, 400)
    draw("han", HAN, han, 24, 400)

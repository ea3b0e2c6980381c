"""Writes the reference vectors that the embedder is held to, with sentence-transformers in f32.

Usage: python make_fixtures.py   (needs sentence-transformers 6.1 and torchvision)
"""

import json
import random
from pathlib import Path

import torch
from PIL import Image, ImageDraw
from sentence_transformers import SentenceTransformer

MODEL = "google/embeddinggemma-2"
REVISION = "f9972ac22e696a105c482202646979e33e4b5a1e"
FIXTURES = Path(__file__).parent / "fixtures"
QUERY = "task: search result | query: "
DOCUMENT = "title: none | text: "

TEXTS = [
    QUERY + "photo of a receipt",
    QUERY + "Mietvertrag für die Wohnung",
    QUERY + "지난달 전기 요금 청구서",
    DOCUMENT
    + "Juniper Market\n11/10/2026\nOat milk   2.49\n\tTOTAL  €12.80\r\nThank you!",
    DOCUMENT + "Votre billet de train pour Lyon, départ à 8 h 12, voiture 7.",
    DOCUMENT + "領収書 合計 1,280円 ご来店ありがとうございました。发票号码 0042",
    DOCUMENT + "Счёт на оплату. فاتورة الكهرباء. बिजली का बिल 🧾 𓀀",
    DOCUMENT,
    # Longer than the attention window.
    DOCUMENT
    + " ".join(
        f"Step {step}: {action} the {part}, then wait {step * 3} seconds."
        for step, (action, part) in enumerate(
            (action, part)
            for action in [
                "rinse",
                "dry",
                "check",
                "oil",
                "tighten",
                "replace",
                "cool",
                "store",
            ]
            for part in [
                "filter",
                "lid",
                "hinge",
                "pump",
                "hose",
                "valve",
                "tray",
                "cable",
                "seal",
            ]
        )
    ),
]
SHAPES = {
    "wide": (640, 360),
    "tall": (200, 900),
    "small": (40, 40),
    "strip": (1600, 16),
}


def draw(width: int, height: int) -> Image.Image:
    """Coloured shapes on a gradient, with a few rows of print."""
    dice = random.Random(width)
    picture = Image.new("RGB", (width, height))
    pen = ImageDraw.Draw(picture)
    for y in range(height):
        pen.line(
            [(0, y), (width, y)], (120 + 130 * y // height, 200, 250 - 90 * y // height)
        )
    for row in range(8):
        x, y = dice.randrange(width), dice.randrange(height)
        colour = (dice.randrange(256), dice.randrange(256), dice.randrange(256))
        pen.ellipse([x, y, x + width // 5, y + height // 5], colour)
        pen.text(
            (8, row * height // 8),
            f"Item {row}   {x}.{y % 100:02}",
            "black",
            font_size=20,
        )
    return picture


def main() -> None:
    model = SentenceTransformer(
        MODEL, revision=REVISION, model_kwargs={"dtype": torch.float32}
    )
    model[0].processor.image_processor.max_soft_tokens = 70
    cases: list[dict[str, object]] = []

    def add(key: str, name: str, item: str | Image.Image) -> None:
        vector = model.encode([item], normalize_embeddings=True)[0]
        tokens = model.preprocess([item])["input_ids"][0].tolist()
        rounded = [round(float(value), 4) for value in vector]
        cases.append({key: name, "tokens": len(tokens), "vector": rounded})

    for text in TEXTS:
        add("text", text, text)
    for name, shape in SHAPES.items():
        picture = draw(*shape)
        picture.save(FIXTURES / f"{name}.png", optimize=True)
        add("picture", f"{name}.png", picture)
    lines = (
        json.dumps(case, ensure_ascii=False, separators=(",", ":")) + "\n"
        for case in cases
    )
    (FIXTURES / "vectors.jsonl").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()

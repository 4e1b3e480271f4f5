"""The image models on their test sets, and the captioner trained again on YOLO."""

from pathlib import Path

from measure.commands import evaluate, print_table, records_of, train, write_headline
from recipes.images import caption_rows, news_rows
from recipes.tables import write_jsonl


def measure(data: Path, scratch: Path) -> None:
    photos, test, training = (scratch / f"{name}.jsonl" for name in ("photos", "test", "train"))
    labelled = news_rows(data, "test")
    write_jsonl(photos, labelled)
    write_jsonl(test, caption_rows(data, "test"))
    write_jsonl(training, caption_rows(data))
    chained = records_of("image", "--input", photos, "--model", "captioner", "--model", "text-news")
    said = [record["predictions"]["text-news"]["label"] for record in chained]
    right = sum(label == row["label"] for label, row in zip(said, labelled, strict=True))
    accuracies = {
        "image-news": evaluate(photos, "--model", "image-news")["accuracy"],
        "captions": right / len(labelled),
    }
    print_table(["news photos by", "accuracy"], accuracies.items())
    for way, accuracy in accuracies.items():
        write_headline(f"photos {way}", f"{accuracy:.2f}")
    yolo = ["--encoder", str(data / "yolo/yolox_nano.onnx")]
    on_yolo = train(training, scratch / "yolo.safetensors", "--validation-share", "0.05", *yolo)
    print_table(
        ["encoder", "BLEU-1", "BLEU-4"],
        [
            ["DINOv2-small", *evaluate(test, "--model", "captioner")["bleu"][::3]],
            ["YOLOX-Nano", *evaluate(test, "--model", on_yolo, *yolo)["bleu"][::3]],
        ],
        name="captions",
    )

"""The shipped captioner, and captioners trained on images."""

from benchmarks.common import evaluate, show_means, train


def main() -> None:
    by_heart = train(
        "coco_by_heart",
        "model=captioner",
        "backbone=mobilenet",
        "trainer.max_epochs=40",
        "model.module.decay=1",
    )
    results = {
        "COCO, shipped": evaluate("dataset=coco", "dataset.split=train+test"),
        "COCO training images, trained on them": evaluate(
            "dataset=coco", "dataset.split=train", by_heart
        ),
        "Flickr8k, shipped": evaluate("dataset=flickr8k"),
    }
    for backbone in ("mobilenet", "siglip"):
        trained = train(
            f"flickr8k_{backbone}", "model=captioner", "dataset=flickr8k", f"backbone={backbone}"
        )
        results[f"Flickr8k, trained over {backbone}"] = evaluate("dataset=flickr8k", trained)
    show_means(results, "cider", "bleu1", "bleu4", "rouge_l")

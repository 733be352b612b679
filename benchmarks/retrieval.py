"""Text to video on MSR-VTT."""

from benchmarks.common import evaluate, show_means, train

RECIPES = {
    "adapters_siglip": [],
    "paper_mobilenet": ["experiment=paper", "backbone=mobilenet"],
    "paper_vgg16": ["experiment=paper"],
}


def main() -> None:
    results = {
        "1k-A, untrained": evaluate("dataset=msrvtt_1ka"),
        "test split, untrained": evaluate("dataset=msrvtt"),
    }
    for name, recipe in RECIPES.items():
        results[f"test split, {name}"] = evaluate("dataset=msrvtt", train(name, *recipe))
    show_means(results, "r1", "r5", "r10", "median_rank")

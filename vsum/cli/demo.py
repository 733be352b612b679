"""`make demo`: trains, evaluates and summarizes on generated data,."""

import shlex
import sys
from pathlib import Path

from vsum.cli import main
from vsum.data import toy
from vsum.data.toy_talk import write_talk

OUT = Path("outputs/demo")


def vsum(command: str) -> None:
    print(f"\n$ vsum {command}", flush=True)
    sys.argv = ["vsum", *shlex.split(command)]
    main()


def demo() -> None:
    print(f"Generating captioned clips, captioned images, a short film and a talk in {OUT}/data")
    toy.write_clips(OUT / "data/clips")
    toy.write_images(OUT / "data/images")
    toy.write_film(OUT / "data/films/shapes.mp4")
    write_talk(OUT / "data/talks/talk.mp4")
    clips, images = (
        f"dataset=clips dataset.root={OUT}/data/clips",
        f"dataset=coco dataset.root={OUT}/data/images",
    )
    joint, captioner = f"checkpoint={OUT}/joint/best.ckpt", f"captioner={OUT}/captioner/last.ckpt"

    vsum(f"train model=joint_embed {clips} backbone=mobilenet embedding.batch_size=32 out={OUT}/joint")
    vsum(f"evaluate {clips} {joint} out={OUT}/retrieval")
    vsum(f"train model=captioner {images} backbone=mobilenet trainer.max_epochs=6 out={OUT}/captioner")
    vsum(f"evaluate {images} {captioner} out={OUT}/captions")
    vsum(f"evaluate dataset=films dataset.root={OUT}/data/films {joint} out={OUT}/scenes")
    vsum(f'infer {OUT}/data/films/shapes.mp4 {joint} {captioner} "query=a shape on snow" out={OUT}')
    vsum(f"infer {OUT}/data/talks/talk.mp4 summary.ratio=0.3 export=notes,subtitles out={OUT}")
    vsum(f"index {OUT}/data/talks {OUT}/data/films index={OUT}/index")
    vsum(f"search Roman town index={OUT}/index out={OUT}/search")
    print(f"\nEverything is in {OUT}. Start with report.html in {OUT}/talk and in {OUT}/shapes.")
    print('Your own video needs no training:\n\n  .venv/bin/vsum infer "My trip.mp4"')


if __name__ == "__main__":
    demo()

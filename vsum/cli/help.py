"""What --help prints."""

OVERVIEW = """\
vsum: video summaries, scenes and shots

  vsum infer "My trip (1).mp4"     a summary with sound, titled scenes and a report
  vsum train model=joint_embed     train a model
  vsum evaluate dataset=summe      score a method on a data set

Run `vsum COMMAND --help` for a command's settings, and `vsum --version` for the version."""

_SHARED = """
  experiment=paper     the published methods in place of the defaults
  backbone=NAME        siglip (default), vgg16, dinov2, mobilenet, or any timm model
  logger=wandb         log to Weights & Biases

`--cfg job` lists every setting. `-m key=a,b` runs one job for each value."""

HELP = {
    "infer": """\
usage: vsum infer VIDEO_OR_FOLDER... [key=value...]

Writes summary.mp4, report.html and analysis.json for each video.

  vsum infer "My trip (1).mp4" more_videos/
  vsum infer talk.mp4 summary.seconds=30 query="a dog on a beach"
  vsum infer film.mkv task=scenes scenes.count=12 export=chapters,scene_clips

  out=DIR              where the results go (default: outputs)
  task=NAME            all (default), shots, scenes or summary
  summary.ratio=0.15   the summary's share of the video; or summary.seconds=30
  scenes.count=N       this many scenes; scenes.min_seconds=S for a least length
  query=TEXT           list the best moments, and steer the summary toward them
  export=NAME,...      all, or any of: chapters, chaptered_video, csv, keyframes,
                       contact_sheet, scene_clips, shot_clips, otio, edl, fcpxml
  render=false         write no summary.mp4
  checkpoint=FILE      a trained joint model; captioner=FILE for a trained captioner"""
    + _SHARED,
    "train": """\
usage: vsum train [key=value...]

Writes best.ckpt and last.ckpt. The same command again goes on from last.ckpt.

  vsum train model=joint_embed dataset.root=/data/msrvtt
  vsum train model=captioner dataset=flickr8k backbone=mobilenet
  vsum train -m sweep=joint_embed

  model=NAME           joint_embed (default), captioner, text_captioner or shot_detector
  dataset=NAME         msrvtt, msrvtt_1ka, clips, coco, coco_karpathy or flickr8k
  dataset.root=DIR     its folder (default: $VSUM_DATA/NAME, else data/NAME)
  out=DIR              where the run goes (default: a folder in outputs)
  trainer=ddp          several GPUs or processes; trainer.KEY=VALUE for any Trainer argument
  seed=N"""
    + _SHARED,
    "evaluate": """\
usage: vsum evaluate dataset=NAME [key=value...]

Prints a table, and writes metrics.json and predictions.json.

  vsum evaluate dataset=summe summary=uniform
  vsum evaluate dataset=msrvtt checkpoint=best.ckpt
  vsum evaluate dataset=films dataset.root=my_labelled_videos

  dataset=NAME         summaries: summe, tvsum, h5    retrieval: msrvtt, msrvtt_1ka, clips
                       shots: shots                   scenes: ovsd, bbc, rai, films
                       captions: coco, coco_karpathy, flickr8k
  dataset.root=DIR     its folder (default: $VSUM_DATA/NAME, else data/NAME)
  out=DIR              where the results go (default: a folder in outputs)
  checkpoint=FILE      a trained model"""
    + _SHARED,
}

"""What --help prints."""

OVERVIEW = """\
vsum: video summaries, scenes and shots

  vsum infer "My trip (1).mp4"     a summary with sound, titled scenes, a transcript and a report
  vsum edit "outputs/My trip (1)"  correct the result in a browser
  vsum index ~/Videos              index a library
  vsum search "a dog on a beach"   search it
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
  summary.ratio=0.15   the summary's share of the video; or summary.seconds=1:30
  summary.pace=4       the usual seconds of a clip where nobody speaks
  scenes.count=N       this many scenes; scenes.min_seconds=S for a least length
  query=TEXT           list the best moments, and steer the summary toward them
  title=TEXT           what the video is about, which helps to choose its moments
  speech=off           do not listen; or speech.language=fr, speech.model=small
  subtitles=FILE       take the transcript from this file
  screen_text=false    do not read slides
  export=NAME,...      all, or any of: chapters, chaptered_video, subtitles, notes, share,
                       csv, keyframes, contact_sheet, scene_clips, shot_clips,
                       otio, edl, fcpxml, premiere
  render=false         write no summary.mp4
  checkpoint=FILE      a trained joint model; likewise captioner=FILE and importance=FILE"""
    + _SHARED,
    "edit": """\
usage: vsum edit FOLDER [key=value...]

Opens a result of vsum infer as an editor. Changes are saved to edits.json in that folder.

  port=N               on 127.0.0.1 (default: any free one)
  browser=false        only print the address""",
    "index": """\
usage: vsum index FOLDER... [key=value...]

Adds what is new or changed to an index of what is seen, said and written.

  index=DIR            where the index is (default: among the user's data)
  checkpoint=FILE      a trained joint model, for a new index
  speech=off           do not listen; screen_text=false does not read
  part=K parts=N       one of N jobs that share the work""",
    "search": """\
usage: vsum search TEXT_OR_PICTURE [key=value...]

  vsum search "a dog on a beach" out=dogs export=reel seconds=20

  index=DIR            where the index is (default: among the user's data)
  count=10             the most hits
  out=DIR              write results.json and results.html there
  export=reel          cut the hits into reel.mp4, of at most seconds=30""",
    "train": """\
usage: vsum train [key=value...]

Writes best.ckpt and last.ckpt. The same command again goes on from last.ckpt.

  vsum train model=joint_embed dataset.root=/data/msrvtt
  vsum train model=captioner dataset=flickr8k backbone=mobilenet
  vsum train -m model=importance dataset=tvsum fold=0,1,2,3,4
  vsum train -m sweep=joint_embed

  model=NAME           joint_embed (default), captioner, text_captioner, importance or shot_detector
  dataset=NAME         msrvtt, msrvtt_1ka, clips, coco, coco_karpathy, flickr8k, tvsum, summe or h5
  fold=K               for model=importance: test on this fifth of the videos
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
                       shots: shots, clipshots        scenes: ovsd, bbc, rai, films
                       captions: coco, coco_karpathy, flickr8k
                       topics: chapters               moments: charades
  dataset.root=DIR     its folder (default: $VSUM_DATA/NAME, else data/NAME)
  out=DIR              where the results go (default: a folder in outputs)
  checkpoint=FILE      a trained model; importance=FILE for a trained summarizer"""
    + _SHARED,
}

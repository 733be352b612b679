_target_: vsum.data.splices.Splices
name: splices
task: splices
root: ${oc.env:VSUM_DATA,data}
sources:
  train: [films, summe/videos/playing_ball.mp4, flickr8k/images]
  val: [summe/videos/Jumps.webm, coco/train2017]
  test: [shots, coco/val2017]
edits: { train: 4096, val: 256, test: 30 }

_target_: vsum.data.splices.Splices
name: splices
task: splices
root: ${oc.env:VSUM_DATA,data}
sources:
  train: [films, tvsum/video] # all under CC BY, because the trained detector ships
  val: [summe/videos, charades/videos, coco/train2017]
  test: [shots, coco/val2017]
edits: { train: 6144, val: 256, test: 30 }

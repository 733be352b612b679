_target_: vsum.data.images.CocoKarpathy
name: coco_karpathy
task: captions
root: ${oc.env:VSUM_DATA,data}/coco
split: test

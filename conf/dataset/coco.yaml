_target_: vsum.data.images.Coco
name: coco
task: captions
root: ${oc.env:VSUM_DATA,data}/coco
split: test

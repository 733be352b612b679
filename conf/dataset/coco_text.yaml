_target_: vsum.data.images.CocoText
name: coco_text
task: captions
root: ${oc.env:VSUM_DATA,data}/coco
split: val
images: null # or only the first N

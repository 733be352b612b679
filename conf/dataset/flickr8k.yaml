_target_: vsum.data.images.Flickr8k
name: flickr8k
task: captions
root: ${oc.env:VSUM_DATA,data}/flickr8k
split: test

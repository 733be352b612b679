_target_: vsum.data.chapters.Chapters
name: chapters
task: chapters
root: ${oc.env:VSUM_DATA,data}/chapters

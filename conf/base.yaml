# What the three commands share, so that one experiment can set all of it.
defaults:
  - _self_
  - backbone: siglip
  - text_encoder: auto
  - reader: pyav
  - embedding: adapters
  - shots: learned
  - scenes: grouped
  - summary: highlights
  - titles: content
  - speech: auto

out: null
seed: 0
plugins: "" # modules to import, for checkpoints that hold your own networks
compute:
  _target_: vsum.encoders.specs.Compute
  device: auto # cpu, cuda, cuda:1, mps
  precision: auto # fp32
  codecs: auto # cpu, for no NVDEC or NVENC
  processes: null # for a folder: one for every three cores, or one on a GPU

# vsum writes its own records, so a single run leaves no Hydra folder.
hydra:
  output_subdir: null
  run:
    dir: .
  sweep:
    dir: ${out}

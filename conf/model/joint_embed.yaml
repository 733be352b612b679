# The network, loss and optimizer come from the `embedding` group.
task: retrieval
epochs: ${embedding.epochs}
data:
  _target_: vsum.training.captioned.ClipData
  batch_size: ${embedding.batch_size}
  workers: ${workers}
module:
  _target_: vsum.training.joint.JointEmbedding
  network: ${embedding.network}
  loss: ${embedding.loss}
  optimizer: ${embedding.optimizer}
  decay: ${embedding.decay}

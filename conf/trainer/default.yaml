# Any other argument of Lightning's Trainer can be given too.
max_epochs: ${model.epochs}
accelerator: auto
devices: 1
precision: auto # bf16-mixed on CUDA, else 32-true
deterministic: warn
num_sanity_val_steps: 0
enable_model_summary: false

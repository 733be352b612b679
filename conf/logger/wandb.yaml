_target_: pytorch_lightning.loggers.WandbLogger
project: vsum
group: null # a sweep takes the name of its folder
offline: false

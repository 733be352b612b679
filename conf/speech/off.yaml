# @package _global_
speech: null

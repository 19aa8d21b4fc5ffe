motion:
  scan_topic: /scan_raw
  speed_m_s: 0.15
vision:
  detector: facebook/detr-resnet-50
mcp:
  disabled_tools: [Rotate]

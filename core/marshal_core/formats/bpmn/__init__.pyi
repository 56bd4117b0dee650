from .reader import read_bpmn as read_bpmn

include $(sort $(wildcard t/devices/*/build.mk))

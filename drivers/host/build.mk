$(eval $(call worker,host,$(BUILD)/drivers/host/driver.o,))

# The profiler, its flame graph renderer, and the outside tools that specs drive.
TEST_PACKAGES += heaptrack gdb libdevel-nytprof-perl libfabric-bin perftest

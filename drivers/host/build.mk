$(eval $(call worker,host,$(BUILD)/drivers/host/driver.o,))

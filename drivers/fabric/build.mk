PACKAGES += libfabric-dev

ifeq ($(call have_library,libfabric),yes)
FABRIC_OBJECTS := $(call driver_objects,fabric)
$(FABRIC_OBJECTS): PROJECT_CFLAGS += $(shell $(PKG_CONFIG) --cflags libfabric)
$(eval $(call worker,fabric,$(FABRIC_OBJECTS),$(shell $(PKG_CONFIG) --libs libfabric)))
else
$(eval $(call unbuilt_worker,fabric))
endif

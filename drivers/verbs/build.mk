PACKAGES += libibverbs-dev librdmacm-dev ibverbs-providers

ifeq ($(call have_library,libibverbs librdmacm),yes)
VERBS_OBJECTS := $(call driver_objects,verbs)
VERBS_CFLAGS := $(shell $(PKG_CONFIG) --cflags libibverbs librdmacm)
VERBS_CFLAGS += $(if $(call have_library,'libibverbs >= 1.14.44'),,-DVERBS_BEFORE_44)
$(VERBS_OBJECTS): PROJECT_CFLAGS += $(VERBS_CFLAGS)
$(eval $(call worker,verbs,$(VERBS_OBJECTS),$(shell $(PKG_CONFIG) --libs libibverbs librdmacm)))
else
$(eval $(call unbuilt_worker,verbs))
endif

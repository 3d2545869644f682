TEST_PACKAGES += binutils util-linux

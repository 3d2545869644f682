TEST_PACKAGES += binutils iproute2 util-linux

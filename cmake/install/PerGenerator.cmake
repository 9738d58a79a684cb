# The archive unpacks into one folder anywhere; only the Debian package has a fixed place.
if(CPACK_GENERATOR STREQUAL "DEB")
  set(CPACK_PACKAGING_INSTALL_PREFIX /opt/foothill)
endif()

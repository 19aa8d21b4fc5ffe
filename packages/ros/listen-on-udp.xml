<?xml version="1.0" encoding="UTF-8"?>
<!-- It names no transport, since one of ours would widen a graph that its owner keeps to localhost. -->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <participant profile_name="listen_on_udp" is_default_profile="true">
    <rtps>
      <defaultUnicastLocatorList>
        <locator><udpv4/></locator>
      </defaultUnicastLocatorList>
    </rtps>
  </participant>
</profiles>

<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="meadow" tilewidth="16" tileheight="16" tilecount="12" columns="4">
 <transformations hflip="0" vflip="0" rotate="1" preferuntransformed="0"/>
 <image source="tiles-meadow.png" width="64" height="48"/>
 <tile id="0" probability="5"/>
 <tile id="2" probability="1.5"/>
 <tile id="3" probability="0.06"/>
 <tile id="4" probability="3.5"/>
 <tile id="5" probability="0.9"/>
 <tile id="7" probability="0.2"/>
 <tile id="8" probability="2"/>
 <tile id="10" probability="0.2"/>
 <tile id="11" probability="0.03"/>
 <wangsets>
  <wangset name="Meadow" type="edge" tile="-1">
   <wangcolor name="Grass" color="#68a854" tile="-1" probability="1"/>
   <wangcolor name="Path" color="#ceac74" tile="-1" probability="1"/>
   <wangcolor name="Stream" color="#4684cc" tile="-1" probability="1"/>
   <wangtile tileid="0" wangid="1,0,1,0,1,0,1,0"/>
   <wangtile tileid="1" wangid="1,0,1,0,1,0,1,0"/>
   <wangtile tileid="2" wangid="1,0,1,0,1,0,1,0"/>
   <wangtile tileid="3" wangid="2,0,1,0,1,0,1,0"/>
   <wangtile tileid="4" wangid="2,0,1,0,2,0,1,0"/>
   <wangtile tileid="5" wangid="2,0,2,0,1,0,1,0"/>
   <wangtile tileid="6" wangid="2,0,2,0,2,0,1,0"/>
   <wangtile tileid="7" wangid="2,0,2,0,2,0,2,0"/>
   <wangtile tileid="8" wangid="3,0,1,0,3,0,1,0"/>
   <wangtile tileid="9" wangid="3,0,3,0,1,0,1,0"/>
   <wangtile tileid="10" wangid="3,0,3,0,3,0,1,0"/>
   <wangtile tileid="11" wangid="3,0,1,0,1,0,1,0"/>
  </wangset>
 </wangsets>
</tileset>
